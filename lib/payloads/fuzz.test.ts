import fc from "fast-check";
import { parseTree } from "jsonc-parser";
import { expect } from "vitest";
import { isRefusal } from "@/lib/base/errors";
import { stringifyJson } from "@/lib/base/json/stringify";
import { readBody } from "@/lib/reviews/queries/read-body";
import { withApi } from "@/test/api";
import { jsonObjectText } from "@/test/arbitraries";
import { callText, ok } from "@/test/client";
import { fuzz, saved, withDamagedBytes, withDamagedStructure, withoutHanging } from "@/test/fuzz";
import { RAW_KINDS, rawContext, samples } from "@/test/payloads";
import { describePayload } from "./describe";
import { readPayload } from "./read-payload";

const whole = [...Object.values(samples).map((sample) => sample()), ...RAW_KINDS.map((kind) => rawContext(kind))];
const texts = fc.oneof(
  { weight: 2, arbitrary: fc.constantFrom(...whole.map((sample) => JSON.stringify(sample, null, 1))) },
  jsonObjectText.map((args) => callText("pay", args)),
);

const keys = `kind handoff_type snapshot_version pending_action pendingAction function tool name arguments args input
  input_schema tool_version raw state session_id task_id correlation_id group_id requested_by risk_level severity
  requires_approval timeout_threshold on_timeout default_option decision_options to_agent approval_authority messages
  timestamp trace_url preconditions password $ref pattern type __proto__`.split(/\s+/);
const values = fc.constantFrom(
  ...Object.keys(samples),
  ...[
    "high",
    "default",
    "escalate",
    "approve",
    "15m",
    "PT0S",
    "99999999999d",
    "#",
    "(",
    "javascript:1",
    true,
    -1,
    1e308,
  ],
  ...["0000-00-00", "+275760-09-13T00:00:00Z", "2026-02-30T25:00:00Z", ["reject"], [{ id: "a" }], { tool: "pay" }],
);

const byBytes = withDamagedBytes(texts);
const byStructure = saved(withDamagedStructure(texts, { keys, values }));

// What was posted is cut from the text, with no help from the reader under test.
const unquoted = (text) => (text.startsWith('"') ? JSON.parse(text) : text);
const compact = (text) =>
  text.replace(/"(?:[^"\\]|\\.)*"|\s+/g, (token) => (token.startsWith('"') ? JSON.stringify(JSON.parse(token)) : ""));
const membersOf = (text, names) =>
  (parseTree(text)?.children ?? [])
    .filter(({ type, children }) => type === "property" && names.test(children[0].value.replace(/[^a-z]/gi, "")))
    .map(({ children: [, { offset, length }] }) => unquoted(text.slice(offset, offset + length)));

function postedArguments(bytes) {
  const text = new TextDecoder(bytes[0] === 0xff ? "utf-16le" : "utf-8").decode(bytes);
  const actions = membersOf(text.slice(text.indexOf("{")), /^pendingaction$/i);
  const holders = [...actions, ...actions.flatMap((action) => membersOf(action, /^function$/))];
  return holders.flatMap((holder) => membersOf(holder, /^(arguments|args|input)$/i)).map(compact);
}

function read(bytes) {
  try {
    const { kind, payload, fields, action, degraded } = withoutHanging(() => readPayload(bytes));
    expect(describePayload(kind, payload, fields)).toEqual(describePayload(kind, payload));
    if (!action) return degraded ? "degraded" : "handoff";
    expect(postedArguments(bytes)).toContain(stringifyJson(action.arguments));
    return "checkpoint";
  } catch (error) {
    if (isRefusal(error)) return "refused";
    throw error;
  }
}

const outcomes = ["checkpoint", "handoff", "degraded", "refused"];
fuzz("a payload with damaged bytes is refused or read unaltered", { inputs: byBytes, runs: 600, outcomes }, read);
fuzz(
  "a payload with a damaged structure is refused or read unaltered",
  { inputs: byStructure, runs: 600, outcomes },
  read,
);

const t = withApi({ bounds: { schemaMs: 10_000 } });

async function post(bytes) {
  const reply = await t.agent.post(bytes);
  expect(reply.status, reply.text).toBeLessThan(500);
  if (reply.status !== 201) return reply.status === 200 ? "replayed" : "refused";
  const review = reply.json;
  expect((await t.agent.get(`/reviews/${review.id}/original`)).bytes).toEqual(bytes);
  await readBody(t.manager.actor, review.id);

  const type = ["approve", "requeue", "reject"].find((type) => review.allowed_decisions.includes(type));
  // A requeue also lifts the halt, which would have the later checkpoints refused.
  const decided = await t.manager.decide(review, type, { confirm: true, context: "Sample context" });
  expect(decided.status, decided.text).toBeLessThan(500);
  const resumed = await t.agent.resume(review, { checksum: review.checksum });
  expect(resumed.status, resumed.text).toBeLessThan(500);
  if (resumed.json.action !== "run") return review.degraded ? "degraded" : "not run";
  const [released] = membersOf(resumed.text, /^toolcall$/).flatMap((call) => membersOf(call, /^arguments$/));
  expect(postedArguments(bytes)).toContain(released);
  expect(ok(decided).status).toBe("decided");
  return "run";
}

fuzz(
  "a damaged payload gets no 500 from its post to its resume, and runs unaltered",
  {
    inputs: fc.oneof(byBytes, { weight: 3, arbitrary: byStructure }),
    runs: 80,
    outcomes: ["run", "degraded", "refused"],
  },
  post,
);
