import fc from "fast-check";
import { expect } from "vitest";
import { parse } from "yaml";
import { isRefusal } from "@/lib/base/errors";
import { parseJson } from "@/lib/base/json/parse";
import { COMMAND_LINE } from "@/lib/base/system-actors";
import { callOf } from "@/lib/reviews/core/reroute";
import { withApi } from "@/test/api";
import { anyString } from "@/test/arbitraries";
import { callText } from "@/test/client";
import { fuzz, saved, withDamagedBytes, withDamagedStructure, withoutHanging } from "@/test/fuzz";
import { applyPolicy } from "./apply";
import { compilePolicy } from "./compile";
import { matchPolicy } from "./match";
import { readPolicy } from "./read";

const POLICY = `# Sample
queues:
  - name: finance
    members: [one@example.com, two@example.com]
rules:
  - name: no gift cards
    when: { tool: &refunds [issue_refund], condition: 'has(args.method) && args.method == "gift_card"' }
    effect: deny
  - name: pocket change
    when:
      agent: "*"
      tool: *refunds
      condition: args.amount <= 25 && args.to.all(each, each.matches("@example[.]com$"))
    effect: allow
  - name: other refunds
    when: { kind: checkpoint, priority: [medium, high] }
    effect: review
    queue: finance
    risk: high
    approvals: 2
    deadline: 1h
    on_timeout: escalate
    escalate_to: [managers]
    valid_for: PT30M
`;
const ARGS = '{"amount":10.10,"to":["one@example.com"],"10":-0}';

const CEL = `args args.amount args.to payload tool 25 1e400 9223372036854775807 0u "a" b"a" "(" null true [] {} ( ) [ ] . ,
  ? : ! - + / % < == in && || has( size( int( string( timestamp( duration( .matches( .all(x, .map(x, x .format(`;
const expression = fc.letrec((tie) => ({
  any: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom("args.amount", "args.to", "args.none", "tool", "payload", "25", "0", "-1.0", '"("', "null", "[]"),
    fc
      .tuple(tie("any"), fc.constantFrom(..."+-*/%<", "==", "in", "&&", "||"), tie("any"))
      .map((parts) => `(${parts.join(" ")})`),
    fc
      .tuple(fc.constantFrom("size", "int", "string", "timestamp", "duration", "!"), tie("any"))
      .map(([f, x]) => `${f}(${x})`),
    fc
      .tuple(tie("any"), fc.constantFrom("matches(", "substring(", "split(", "all(x, ", "map(x, "), tie("any"))
      .map(([x, f, y]) => `${x}.${f}${y})`),
  ),
})).any;
const condition = fc.oneof(expression, fc.string({ unit: fc.constantFrom(...CEL.split(/\s+/)), maxLength: 8 }));

const keys = `queues rules name members when agent tool kind priority condition effect queue risk approvals deadline
  on_timeout escalate_to valid_for to_agent << __proto__`.split(/\s+/);
const values = fc.oneof(
  fc.constantFrom("allow", "deny", "forward", "default", "managers", "snapshot", "*", "0s", "99999999999d", 0, 21, 1.5),
  anyString.map((text) => `a${text}@example.com`),
  anyString,
);

const json = JSON.stringify(parse(POLICY));
const byBytes = withDamagedBytes(fc.constant(POLICY));
const byStructure = saved(withDamagedStructure(fc.constant(json), { keys, values }));
const byCondition = condition.map((text) => POLICY.replace(/'has.*'/, () => JSON.stringify(text)));

function refused(error) {
  if (!isRefusal(error)) throw error;
  expect(error.message).toMatch(/line \d+|not valid UTF-8/);
  return "refused";
}

function readAndMatch(content) {
  const args = parseJson(ARGS);
  const call = callOf(args, null, null);
  const subject = { agent: "a", kind: "checkpoint", priorities: ["medium"], tool: "issue_refund", call, payload: args };
  let document;
  try {
    ({ document } = withoutHanging(() => readPolicy(content)));
  } catch (error) {
    return refused(error);
  }
  withoutHanging(() => matchPolicy(compilePolicy(1, document), { ...subject, needsPerson: null, degraded: false }));
  return "read";
}

const outcomes = ["read", "refused"];
for (const [what, inputs] of Object.entries({ bytes: byBytes, structure: byStructure, conditions: byCondition }))
  fuzz(
    `a policy with damaged ${what} is refused by line, or can be matched`,
    { inputs, runs: 150, outcomes },
    readAndMatch,
  );

const t = withApi();

async function applyAndPost(content) {
  if ((await applyPolicy(COMMAND_LINE, content).catch(refused)) === "refused") return "refused";
  const review = await t.agent.create(callText("issue_refund", ARGS));
  const resumed = await t.agent.resume(review);
  expect(resumed.status, resumed.text).toBeLessThan(500);
  expect(resumed.text).toContain(`"tool_call":{"name":"issue_refund","arguments":${ARGS}}`);
  return review.status;
}

fuzz(
  "a damaged policy that is applied routes a call with no 500, and leaves its arguments alone",
  { inputs: fc.oneof(byBytes, byStructure, byCondition), runs: 100, outcomes: ["refused", "pending", "decided"] },
  applyAndPost,
);
