import fc from "fast-check";
import { expect, test } from "vitest";
import { stringifyJson } from "@/lib/base/json/stringify";
import { jsonObjectText, jsonText } from "@/test/arbitraries";
import { checkpoint } from "@/test/payloads";
import { read, refusalOf } from "@/test/reading";

const posting = (members) => `{"pending_action":{${members}}}`;

test("any arguments and any state come back whole, as an object or as a string", () => {
  const property = fc.property(jsonObjectText, jsonText, fc.boolean(), (args, state, quoted) => {
    const given = quoted ? JSON.stringify(args) : args;
    const reading = read(`{"state":${state},"pendingAction":{"name":"t","args":${given}}}`);
    expect(stringifyJson(reading.payload)).toBe(`{"pending_action":{"tool":"t","arguments":${args}}}`);
    expect(reading.action.arguments).toBe(reading.payload.get("pending_action").get("arguments"));
    expect(stringifyJson(reading.state)).toBe(state);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test.each([
  { tool: "send", arguments: { toAddress: "a" } },
  { name: "send", input: { toAddress: "a" }, arguments: null },
  { toolName: "send", tool: "send", args: '{"toAddress":"a"}', arguments: { toAddress: "a" } },
  { function: { name: "send", arguments: '{"toAddress":"a"}' } },
  '{"tool":"send","arguments":{"toAddress":"a"}}',
])("an action may be spelled %j", (pending_action) => {
  expect(read({ pending_action }).plain).toEqual({ pending_action: { tool: "send", arguments: { toAddress: "a" } } });
});

test("the version, the schema and unknown fields of an action are kept", () => {
  const inputSchema = { properties: { toAddress: { type: "string" } } };
  const { action, plain } = read({
    pending_action: { id: "call_0", tool: "t", args: {}, toolVersion: 2, inputSchema: JSON.stringify(inputSchema) },
    preconditions: { orderRow: 7, etag: "" },
  });
  expect(plain.pending_action).toEqual({
    tool: "t",
    arguments: {},
    tool_version: "2",
    input_schema: inputSchema,
    id: "call_0",
  });
  expect(action.preconditions).toEqual([
    ["orderRow", "7"],
    ["etag", ""],
  ]);
});

test.each([
  posting('"tool":"t"'),
  posting('"tool":"t","arguments":null'),
  posting('"tool":"t","arguments":[1]'),
  posting('"tool":"t","arguments":""'),
  posting('"tool":"t","arguments":"{\\"n\\": 9"'),
  posting('"tool":"t","arguments":"{\\"n\\":1}{\\"n\\":2}"'),
  posting('"tool":"t","arguments":"{\\"n\\":1,\\"n\\":2}"'),
  posting('"tool":"t","arguments":{"a":[{"n":1,"\\u006e":1}]}'),
  posting('"tool":"t","arguments":{"n":1},"arguments":{"n":2}'),
  posting('"tool":"t","arguments":{"n":1},"args":{"n":1.0}'),
  posting('"tool":"read","name":"drop","arguments":{}'),
  posting('"tool":"read","function":{"name":"drop"},"arguments":{}'),
  '{"pending_action":{"tool":"a","args":{}},"pendingAction":{"tool":"b","args":{}}}',
  '{"pending_action":{"tool":"a","args":{}},"pending_action":{"tool":"b","args":{}}}',
])("it is unclear what would run in %s", (body) => expect(refusalOf(body).code).toBe("invalid_arguments"));

test.each([
  [{ kind: "checkpoint", raw: {} }, "/pending_action"],
  [{ pending_action: { arguments: {} } }, "/pending_action/tool"],
  [{ pending_action: { tool: "t".repeat(257), arguments: {} } }, "/pending_action/tool"],
  [{ pending_action: { tool: "t", arguments: {}, tool_version: {} } }, "/pending_action/tool_version"],
  [checkpoint({ completed_steps: [{ step: 2 }, "a look around", { step_number: "1" }] }), "/completed_steps/2/step"],
])("a checkpoint is refused at the field: %#", (body, pointer) => {
  expect(refusalOf(body)).toMatchObject({ code: "invalid_payload", pointer });
});

test("steps may skip numbers, share one, or have parts", () => {
  const completed_steps = [0, 1, 1, "1.9", "1.10", 9, "10"].map((step) => ({ step }));
  expect(read(checkpoint({ completed_steps })).warnings).toEqual([]);
});

test("a description that is off gives a checkpoint a warning, and is kept", () => {
  const reading = read(checkpoint({ timestamp: "03/04/2026", completed_steps: 3, urgency: "soonish" }));
  expect(reading.pointers.sort()).toEqual(["/completed_steps", "/timestamp", "/urgency"]);
  expect(reading).toMatchObject({ degraded: false, plain: { timestamp: "03/04/2026", completed_steps: 3 } });
  expect(reading.allowedDecisions).toContain("approve");
});

test("a checkpoint's digest is over its call alone", () => {
  const digestOf = (tool, args, rest) => read({ pending_action: { tool, args }, ...rest }).contentDigest;
  const first = digestOf("t", { a: 1, timestamp: "2026-01-01" });
  expect(digestOf("t", { timestamp: "2026-01-01", a: 1 }, { pause_reason: "again" })).toBe(first);
  expect(digestOf("t", { a: 1, timestamp: "2026-01-02" })).not.toBe(first);
  expect(digestOf("u", { a: 1, timestamp: "2026-01-01" })).not.toBe(first);
});
