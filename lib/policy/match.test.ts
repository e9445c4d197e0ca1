import { expect, test } from "vitest";
import { parseJson } from "@/lib/json/parse";
import { compilePolicy } from "./compile";
import { matchPolicy } from "./match";
import { readPolicy } from "./read";
import { holdsRoundedNumber } from "./rounding";

function match(rules, { args = "{}", payload = "{}", ...subject } = {}) {
  const named = rules.map((rule, index) => ({ name: `rule ${index + 1}`, ...rule }));
  return matchPolicy(compilePolicy(1, readPolicy(JSON.stringify({ rules: named })).document), {
    agent: "billing-eu",
    kind: "checkpoint",
    priority: "medium",
    tool: "pay.send",
    args: parseJson(args),
    payload: parseJson(payload),
    needsPerson: null,
    degraded: false,
    ...subject,
  });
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
  expect(found.rule && found.effect).toBe(caught ? "deny" : null);
});

test.each(['{"amount":"5"}', "{}", '{"amount":null}'])("a condition that fails on %s goes to a person", (args) => {
  const found = match([{ when: { condition: "args.amount > 100" }, effect: "deny" }, { effect: "allow" }], { args });
  expect(found).toMatchObject({ rule: { name: "rule 1" }, effect: "review", failure: expect.any(String) });
});

test("a condition that fails does not get a call past the review rules after it", () => {
  const rules = [
    { when: { condition: "args.method == 'gift'" }, effect: "deny" },
    { when: { condition: "args.amount > 100" }, effect: "review", risk: "high" },
    { effect: "review", queue: "managers", approvals: 2 },
    { effect: "review", approvals: 5 },
  ];
  const gate = { name: "rule 1", queue: "managers", approvals: 2 };
  expect(match(rules, { args: '{"amount":"900"}' })).toMatchObject({
    effect: "review",
    rule: { ...gate, risk: "high" },
  });
  expect(match(rules, { args: '{"amount":9}' }).rule).toMatchObject({ ...gate, risk: undefined });
});

test("a condition that gives no true or false has failed", () => {
  expect(match([{ when: { condition: "args.n" }, effect: "allow" }], { args: '{"n":1}' }).effect).toBe("review");
});

test.each([{ needsPerson: "the risk is high" }, { args: '{"a":[{"n":20.0000000000000001}]}' }])(
  "an allow stands aside for %j, and the next rule applies",
  (subject) => {
    const found = match([{ effect: "allow" }, { effect: "review" }], subject);
    expect(found).toMatchObject({ rule: { name: "rule 2" }, skipped: { name: "rule 1" } });
  },
);

test("no rule keeps a degraded handoff from a person, allows a handoff, or forwards a task to its sender", () => {
  const task = { kind: "incomplete_task", tool: null };
  const forward = { effect: "forward", to_agent: "senior" };
  expect(match([forward], task).effect).toBe("forward");
  expect(match([forward, { effect: "deny" }], { ...task, degraded: true }).rule).toBeNull();
  expect(match([{ effect: "allow" }, forward], { ...task, agent: "senior" }).rule).toBeNull();
  expect(match([forward]).rule).toBeNull();
});

test("tells the numbers that a double holds from those that it rounds", () => {
  const rounded = (digits) => holdsRoundedNumber({ digits });
  expect(["0", "-0.0", "10.10", "0.1", "1E+2", "-1.5e-7", "1200", "9007199254740991"].filter(rounded)).toEqual([]);
  const inexact = ["9007199254740993", "9007199254740992", "1e400", "1e-400", "0.10000000000000000001"];
  expect(inexact.filter(rounded)).toEqual(inexact);
});
