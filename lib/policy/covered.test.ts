import { expect, test } from "vitest";
import { coveredRules } from "./covered";
import { readPolicy } from "./read";

function warnings(earlier, later, effect = "review") {
  const rules = [
    { name: "earlier", when: earlier, effect },
    { name: "later", when: later, effect: "deny" },
  ];
  return coveredRules(readPolicy(JSON.stringify({ rules })).document).map(({ detail }) => detail);
}

test.each([
  [{}, { tool: "pay", condition: "args.amount > 5" }, true],
  [{ tool: "pay*" }, { tool: ["pay", "pay_*_now"], agent: "billing" }, true],
  [{ tool: "pay*" }, { tool: ["pay", "refund"] }, false],
  [{ tool: "pay" }, { tool: "pay*" }, false],
  [{ tool: "*" }, {}, false],
  [{ tool: "*" }, { kind: "checkpoint" }, true],
  [{ agent: "billing" }, {}, false],
  [{ kind: "checkpoint" }, { tool: "pay" }, true],
  [{ priority: ["high", "critical"] }, { priority: "critical" }, true],
  [{ priority: "high" }, {}, false],
  [{ condition: "has(payload.ticket)" }, { tool: "pay", condition: "has(payload.ticket)" }, false],
])("%j covers %j: %s", (earlier, later, covered) => {
  expect(warnings(earlier, later)).toHaveLength(Number(covered));
});

test.each([
  ["args.to.endsWith('.com')", '(args.to.endsWith( ".com" )) && args.urgent', true],
  ["args.urgent && args.late", "args.urgent", false],
  ["args.urgent || args.late", "args.late", true],
  ["args.amount > 100", "args.amount > 1000.0", true],
  ["args.amount > 1000", "args.amount > 100", false],
  ["args.amount > 100", "args.amount >= 100", false],
  ["args.amount >= 100", "100 < args.amount", true],
  ["args.amount > -5 && args.amount <= 100", "args.amount == 42", true],
  ["args.amount <= 100", "args.amount > 5", false],
  ["args.amount > 100", "args.total > 1000", false],
  ["args.env in ['dev', 'test']", "args.env == 'dev'", true],
  ["args.env == 'dev'", "args.env in ['dev', 'test']", false],
  ["args.env != 'prod'", "args.env == 'dev'", true],
  ["args.env != 'prod'", "args.env != 'dev'", false],
])("%s covers %s: %s", (earlier, later, covered) => {
  expect(warnings({ condition: earlier }, { condition: later })).toHaveLength(Number(covered));
});

test("a deny rule behind an allow rule is warned of, though the allow rule sometimes stands aside", () => {
  expect(warnings({ tool: "*" }, { tool: "drop" }, "allow")).toEqual([expect.stringContaining("stands aside")]);
  expect(warnings({}, {}, "allow")).toEqual([]);
});
