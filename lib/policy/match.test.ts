import { expect, test } from "vitest";
import { parseJson } from "@/lib/base/json/parse";
import { callOf } from "@/lib/reviews/core/reroute";
import { compilePolicy } from "./compile";
import { matchPolicy } from "./match";
import { readPolicy } from "./read";
import { holdsRoundedNumber } from "./rounding";

function match(rules, { args = "{}", payload = "{}", ...subject } = {}) {
  const named = rules.map((rule, index) => ({ name: `rule ${index + 1}`, ...rule }));
  const found = matchPolicy(compilePolicy(1, readPolicy(JSON.stringify({ rules: named })).document), {
    agent: "billing-eu",
    kind: "checkpoint",
    priorities: ["medium"],
    tool: "pay.send",
    call: callOf(parseJson(args), null, null),
    payload: parseJson(payload),
    needsPerson: null,
    degraded: false,
    ...subject,
  });
  const names = (candidates) => candidates.map(({ rule }) => Number(rule.name.at(-1)));
  return {
    effect: found.decidedBy?.effect ?? "review",
    rules: names(found.candidates),
    failed: names(found.candidates.filter(({ failure }) => failure)),
    skipped: found.skipped?.rule.name,
  };
}

test.each([
  [{}, true],
  [{ agent: "billing-*", tool: ["mail.*", "*.send"] }, true],
  [{ agent: "b*-*u" }, true],
  [{ agent: "billing" }, false],
  [{ agent: "billing-e*eu" }, false],
  [{ tool: "pay_send" }, false],
  [{ kind: "snapshot" }, false],
  [{ priority: ["medium", "high"] }, true],
  [{ condition: "args.amount <= 20 && args.amount == 20 && args.to.endsWith('.com')" }, true],
  [{ condition: "has(args.constructor) || has(args.cc)" }, false],
  [{ condition: "payload.region.lowerAscii() == 'eu' && agent + tool != kind" }, true],
  [{ condition: "args.long.matches('^(a+)+$')" }, false],
])("when %j catches the call: %s", (when, caught) => {
  const args = `{"amount":20.00,"to":"a@example.com","long":"${"a".repeat(200)}!"}`;
  const found = match([{ when, effect: "deny" }], { args, payload: '{"region":"EU"}' });
  expect(found).toMatchObject(caught ? { effect: "deny" } : { effect: "review", rules: [] });
});

test.each(['{"amount":"5"}', "{}", '{"amount":null}'])("a condition that fails on %s goes to a person", (args) => {
  const found = match([{ when: { condition: "args.amount > 100" }, effect: "deny" }, { effect: "allow" }], { args });
  expect(found).toMatchObject({ effect: "review", rules: [1], failed: [1] });
});

test("a condition that fails does not get a call past the review rules after it", () => {
  const rules = [
    { when: { condition: "args.method == 'gift'" }, effect: "deny" },
    { when: { condition: "args.amount > 100" }, effect: "review", risk: "high" },
    { effect: "review", queue: "managers", approvals: 2 },
    { effect: "review", approvals: 5 },
  ];
  expect(match(rules, { args: '{"amount":"900"}' })).toMatchObject({ rules: [1, 2, 3], failed: [1, 2] });
  expect(match(rules, { args: '{"amount":9}' })).toMatchObject({ rules: [1, 3], failed: [1] });
});

test("a condition that gives no true or false has failed", () => {
  expect(match([{ when: { condition: "args.n" }, effect: "allow" }], { args: '{"n":1}' }).effect).toBe("review");
});

test.each([{ needsPerson: "the risk is high" }, { args: '{"a":[{"n":20.0000000000000001}]}' }])(
  "an allow stands aside for %j, and the next rule applies",
  (subject) => {
    const found = match([{ effect: "allow" }, { effect: "review" }], subject);
    expect(found).toMatchObject({ rules: [2], skipped: "rule 1" });
  },
);

test("no rule keeps a degraded handoff from a person, allows a handoff, or forwards a task to its sender", () => {
  const task = { kind: "incomplete_task", tool: null, call: null };
  const forward = { effect: "forward", to_agent: "senior" };
  expect(match([forward], task).effect).toBe("forward");
  expect(match([forward, { effect: "deny" }], { ...task, degraded: true }).rules).toEqual([]);
  expect(match([{ effect: "allow" }, forward], { ...task, agent: "senior" }).rules).toEqual([]);
  expect(match([forward]).rules).toEqual([]);
});

test("tells the numbers that a double holds from those that it rounds", () => {
  const rounded = (digits) => holdsRoundedNumber({ digits });
  expect(["0", "-0.0", "10.10", "0.1", "1E+2", "-1.5e-7", "1200", "9007199254740991"].filter(rounded)).toEqual([]);
  const inexact = ["9007199254740993", "9007199254740992", "1e400", "1e-400", "0.10000000000000000001"];
  expect(inexact.filter(rounded)).toEqual(inexact);
});
