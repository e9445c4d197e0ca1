import { expect, test } from "vitest";
import { readPolicy } from "@/lib/policy/read";
import {
  addLimit,
  insertRule,
  moveRule,
  removeItem,
  removeLimit,
  saveQueue,
  setGrantField,
  setLimitField,
  setSettings,
  setTest,
} from "./edits";
import { outlineOf } from "./outline";

const SOURCE = `# Ask the money team first.
queues:
  - name: money
    members:
      - a@example.com # lead
      - b@example.com
rules:    # first match wins
  # Agreed in March.
  - name: small
    when: {tool: pay, condition: "args.amount < 5"}
    effect: allow
  # Everything else.
  - name: large
    when: { tool: [pay, wire] }
    effect: review
    queue: money   # not the desk
    escalate_to: [money, managers]
`;
const rulesOf = (source) => readPolicy(source).document.rules;

test("an edit changes its own line and no other", () => {
  expect(setSettings(1, { approvals: 2 })(SOURCE)).toBe(`${SOURCE}    approvals: 2\n`);
  expect(setSettings(1, { queue: "managers" })(SOURCE)).toBe(SOURCE.replace("money   #", "managers #"));
  const members = ["a@example.com", "c@example.com"];
  expect(saveQueue(0, { name: "money", members }, [])(SOURCE)).toBe(SOURCE.replace("b@", "c@"));
});

test("a rule's comment moves and goes with it", () => {
  const moved = moveRule(0, 1)(SOURCE);
  expect(moved).toMatch(
    /first match wins\n {2}# Everything else.\n {2}- name: large.*# Agreed in March.\n {2}- name: small/s,
  );
  expect(moveRule(1, 0)(moved)).toBe(SOURCE);
  expect(removeItem("rules", 0)(SOURCE)).not.toContain("March");
  expect(rulesOf(removeItem("rules", 0)(removeItem("rules", 0)(SOURCE)))).toEqual([]);
});

test.each(["!has(args.a)", 'args.a == "x: y" || args.b in [1, 2]', "args.a == ' #  x'\n&& true", "true"])(
  "the condition %j is read back as it was typed",
  (condition) => expect(rulesOf(setTest(0, "condition", condition)(SOURCE))[0].when.condition).toBe(condition),
);

test("a blank test is removed, and `when` with the last one", () => {
  const cleared = setTest(1, "tool", [])(SOURCE);
  expect(rulesOf(cleared)[1].when).toEqual({});
  expect(rulesOf(setTest(1, "tool", ["*"])(cleared))[1].when).toEqual({ tool: ["*"] });
});

test("rules follow a renamed queue", () => {
  const renamed = saveQueue(0, { name: "treasury", members: [] }, ["money"])(SOURCE);
  expect(rulesOf(renamed)[1]).toMatchObject({ queue: "treasury", escalate_to: ["treasury", "managers"] });
});

test("a renamed queue says which queue in force it was, until it gets that name back", () => {
  const rename = (source, name) => saveQueue(0, { name, members: [] }, ["money"])(source);
  const twice = rename(rename(SOURCE, "treasury"), "payments");
  expect(twice).toContain("renamed_from: money");
  expect(rename(twice, "money")).not.toContain("renamed_from");
});

test("an edit to a rule leaves alone those that borrow from it", () => {
  const source =
    "rules:\n  - &base { name: a, when: &pay { tool: pay }, effect: deny }\n  - { <<: *base, name: b }\n  - { name: c, when: *pay, effect: deny }\n";
  const tools = (text) => rulesOf(text).map(({ name, when }) => name + when.tool);
  expect(tools(setTest(0, "tool", ["x"])(source))).toEqual(["ax", "bpay", "cpay"]);
  expect(tools(setTest(1, "tool", ["x"])(source))).toEqual(["apay", "bx", "cpay"]);
  expect(tools(moveRule(0, 2)(source))).toEqual(["bpay", "cpay", "apay"]);
});

test.each(["", "# nothing yet\n", "rules:\n", "queues: []\nrules: []\n", '{"rules": []}'])(
  "a rule can be added to %j",
  (source) => {
    expect(outlineOf(source)).toEqual({ queues: [], rules: [], tests: [] });
    const added = insertRule(0, { name: "a", effect: "deny" })(source);
    expect(added).toContain("rules:\n  - name: a\n    effect: deny\n");
  },
);

test.each([
  "rules: [",
  "rules: 3",
  "- a",
  "rules: [a]",
  "rules: [{when: pay}]",
  "rules:\n- when: {condition: !args.a || b}",
])("the forms keep out of %j", (source) => expect(outlineOf(source)).toBeNull());

test("limits and a grant's ceiling are set, and go when they are emptied", () => {
  const source = "rules:\n  - name: a\n    effect: allow\n    limits: { max: 5, per: 1h } # agreed\n";
  const two = setLimitField(0, 1, "sum", "args.amount")(addLimit(0)(source));
  expect(outlineOf(two).rules[0].limits).toEqual([
    { max: "5", per: "1h", sum: "", by: "" },
    { max: "10", per: "24h", sum: "args.amount", by: "" },
  ]);
  expect(two).toContain("# agreed");
  expect(removeLimit(0, 0)(removeLimit(0, 0)(two))).not.toContain("limits");

  const granting = setGrantField(0, "for", "1h")(source);
  expect(granting).toContain("grants: { for: 1h }");
  expect(setGrantField(0, "for", "")(granting)).toBe(source);
});
