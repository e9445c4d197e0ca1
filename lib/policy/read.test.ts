import fc from "fast-check";
import { expect, test } from "vitest";
import { isRefusal } from "@/lib/base/errors";
import { readPolicy } from "./read";

const POLICY = `# Payments
queues:
  - name: payments
    members: [lead@example.com]
rules:
  - name: large transfers
    when:
      tool: bank.*
      condition: args.amount > 1000
    effect: review
    queue: payments
    approvals: 2
    deadline: 30m
`;

const DOCUMENT = {
  queues: [{ name: "payments", members: ["lead@example.com"] }],
  rules: [
    {
      name: "large transfers",
      when: { tool: ["bank.*"], condition: "args.amount > 1000" },
      effect: "review",
      queue: "payments",
      approvals: 2,
      deadline: "30m",
    },
  ],
};

function faultsOf(content) {
  try {
    readPolicy(content);
  } catch (error) {
    expect(error.code).toBe("invalid_policy");
    return error.details.errors;
  }
  throw new Error("It was accepted");
}

test.each([
  ["YAML", POLICY],
  ["JSON with tabs", JSON.stringify(DOCUMENT, null, "\t")],
  ["a byte-order mark and CRLF", Buffer.from(`\ufeff${POLICY.replaceAll("\n", "\r\n")}`)],
  ["UTF-16", Buffer.from(`\ufeff${POLICY}`, "utf16le")],
  ["other letter case", POLICY.replace("review", "Review").replace("lead@", "Lead@").replace("queue: p", "queue: P")],
  ["a quoted number", POLICY.replace("2\n", '"2"\n')],
  ["one member without brackets", POLICY.replace(/[[\]]/g, "")],
])("reads %s", (_, content) => {
  expect(readPolicy(content).document).toEqual(DOCUMENT);
});

test.each([
  ["condition:", "conditon:", 9, "/rules/0/when/conditon", "Unknown field"],
  ["args.amount > 1000", "", 9, "/rules/0/when/condition", "Must be text"],
  ["args.amount > 1000", "args.amount >", 9, "/rules/0/when/condition", "Not valid CEL"],
  ["args.amount > 1000", "arg.amount > 1", 9, "/rules/0/when/condition", '"arg" is not known'],
  ["args.amount > 1000", "args.to.beginsWith('a')", 9, "/rules/0/when/condition", 'no function "beginsWith"'],
  ["args.amount > 1000", "!args.safe || true", 9, "", "in quotes"],
  ["args.amount > 1000", "! args.safe", 9, "", "in quotes"],
  ["bank.*", "*.send", 8, "", "in quotes"],
  ["effect: review", "effect: permit", 10, "/rules/0/effect", "allow, deny, review, forward"],
  ["    effect: review\n", "", 6, "/rules/0/effect", "allow, deny, review, forward"],
  ["effect: review", "effect: allow", 12, "/rules/0/approvals", "Only a review rule"],
  ["queue: payments", "queue: payment", 11, "/rules/0/queue", 'no queue "payment"'],
  ["approvals: 2", "approvals: 1.5", 12, "/rules/0/approvals", "whole number"],
  ["30m", "soon", 13, "/rules/0/deadline", "duration"],
  ["30m", "30m\n    deadline: 1h", 14, "", "unique"],
  ["30m", "30m\n    escalate_to: [managers, legal]", 14, "/rules/0/escalate_to/1", 'no queue "legal"'],
  ["30m", "30m\n  - { name: large transfers, effect: deny }", 14, "/rules/1/name", "already taken"],
  ["30m", "30m\n  - { name: on, effect: forward }", 14, "/rules/1/to_agent", "needs the agent"],
  [
    "30m",
    "30m\n  - { name: a, effect: allow, when: { condition: payload.safe } }",
    14,
    "/rules/1/when/condition",
    "only at agent",
  ],
  [
    "30m",
    "30m\n  - { name: a, effect: allow, when: { priority: low } }",
    14,
    "/rules/1/when/priority",
    "only at agent",
  ],
  ["30m", "30m\n  - { name: a, effect: allow, when: { kind: snapshot } }", 14, "/rules/1/when/kind", "checkpoint"],
  ["30m", "30m\n  - name: a\n    when:\n    effect: allow", 15, "/rules/1/when", "Leave `when` out"],
  ["    queue:", "\tqueue:", 11, "", "Tabs"],
  ["lead@example.com", "a@example.com b@example.com", 4, "/queues/0/members/0", "one email address"],
])("with %j changed to %j, names line %i and the field", (from, to, line, pointer, detail) => {
  expect(faultsOf(POLICY.replace(from, to))).toContainEqual({ line, pointer, detail: expect.stringContaining(detail) });
});

test("an empty file is no policy, so that a failed save cannot wipe the rules", () => {
  for (const empty of ["", "# nothing\n", "{}"]) expect(faultsOf(empty)[0].detail).toContain("rules: []");
  expect(readPolicy("rules:\n").document).toEqual({ queues: [], rules: [] });
});

test("a variable of a macro may have any name", () => {
  const rule = { name: "a", effect: "allow", when: { condition: "args.items.all(payload, payload < 5)" } };
  expect(readPolicy(JSON.stringify({ rules: [rule] })).document.rules).toEqual([rule]);
});

test("refuses other encodings, a file past the limit, and one that expands without end", () => {
  expect(() => readPolicy(Buffer.from(POLICY.replace("large", "größere"), "latin1"))).toThrow("not valid UTF-8");
  expect(faultsOf(Buffer.from(POLICY, "utf16le"))).toMatchObject([
    { line: 1, detail: expect.stringContaining("UTF-16") },
  ]);
  expect(() => readPolicy("#".repeat(2 ** 20 + 1))).toThrow("at most 1 MiB");
  const levels = Array.from({ length: 30 }, (_, n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}, *a${n}]`);
  expect(faultsOf(["a0: &a0 x", ...levels].join("\n"))).toHaveLength(1);
  expect(faultsOf(`rules: ${"[".repeat(20_000)}`)).not.toEqual([]);
});

test("any damage to a policy is read or refused", () => {
  const damage = fc.tuple(
    fc.nat(POLICY.length),
    fc.nat(6),
    fc.string({ unit: fc.constantFrom(..."\n\t :-[]{}*&!|>\"'#,(\0a1") }),
  );
  fc.assert(
    fc.property(damage, ([at, cut, text]) => {
      try {
        return Array.isArray(readPolicy(POLICY.slice(0, at) + text + POLICY.slice(at + cut)).document.rules);
      } catch (error) {
        return isRefusal(error) && error.details.errors[0].line >= 1;
      }
    }),
    { seed: 6, numRuns: 1000 },
  );
});

test.each([
  ["```yaml\nrules: []\n```\n", "line 1: Remove the Markdown fence"],
  ["rules:\n  - name: a\n    effect:\u00a0deny\n", "line 3: Replace the no-break space"],
  ['{\n  // None yet\n  "rules": []\n}', /line 2.*: A comment starts with #/],
  ["rules:\n\t- name: a\n", "line 2: Tabs are not allowed"],
])("what pasting brings along is named: %j", (source, message) => {
  expect(() => readPolicy(source)).toThrow(message);
});
