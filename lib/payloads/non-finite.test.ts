import { expect, test } from "vitest";
import { stringifyJson } from "@/lib/base/json/stringify";
import { checkpoint, rawContext, samples, toolFailure } from "@/test/payloads";
import { read, refusalOf } from "@/test/reading";

/** JSON as Python writes it: each "<NaN>" becomes a bare NaN. */
const python = (payload) => JSON.stringify(payload).replace(/"<(NaN|-?Infinity)>"/g, "$1");
const calling = (pending_action, rest = {}) => python(checkpoint({ pending_action, ...rest }));

test.each(["incomplete_task", "tool_failure", "snapshot", "clarification"])("a %s is kept for a person", (kind) => {
  const reading = read(python(samples[kind]({ metrics: { loss: "<NaN>", range: ["<-Infinity>", "<Infinity>"] } })));
  expect(JSON.parse(stringifyJson(reading.payload)).metrics).toEqual({ loss: "NaN", range: ["-Infinity", "Infinity"] });
  expect(reading.pointers).toEqual(["/metrics/loss", "/metrics/range/0", "/metrics/range/1"]);
  expect(reading.degraded).toBe(true);
  expect(reading.allowedDecisions).not.toContain("approve");
});

test("raw context is read with them, also when it is a string", () => {
  const { kind, raw } = rawContext("tool_failure");
  const context = { ...raw, task_id: "training", partial_results: { loss: "<NaN>" } };
  for (const body of [python({ kind, raw: context }), { kind, raw: python(context) }]) {
    expect(read(body)).toMatchObject({ envelope: { taskId: "training" }, pointers: ["/raw/partial_results/loss"] });
  }
});

test("they do not block a checkpoint from outside its call", () => {
  const reading = read(
    calling(
      { tool: "train", arguments: { note: "NaN" }, input_schema: { maximum: "<Infinity>" } },
      { state: { best: "<Infinity>" }, tool_call_history: [{ tool: "score", arguments: { floor: "<NaN>" } }] },
    ),
  );
  expect(reading.pointers.toSorted()).toEqual([
    "/pending_action/input_schema/maximum",
    "/state",
    "/tool_call_history/0/arguments/floor",
  ]);
  expect(stringifyJson(reading.state)).toBe('{"best":"Infinity"}');
  expect(stringifyJson(reading.action.inputSchema)).toBe('{"maximum":"Infinity"}');
  expect(reading.allowedDecisions).toContain("approve");
  expect(stringifyJson(read(python(checkpoint({ state: "<NaN>" }))).state)).toBe('"NaN"');
});

test("they are refused in a call's arguments, however those are spelled", () => {
  const args = { amounts: [1, "<Infinity>"] };
  for (const body of [
    calling({ tool: "pay", arguments: args }),
    calling({ name: "pay", Input: args }),
    calling({ function: { name: "pay", arguments: args } }),
    calling({ tool: "pay", arguments: python(args) }),
    calling(python({ tool: "pay", arguments: args })),
    `{"state":[${"NaN,".repeat(100)}0],${calling({ tool: "pay", arguments: args }, { state: undefined }).slice(1)}`,
  ]) {
    expect(refusalOf(body)).toMatchObject({
      message: expect.stringContaining("JSON has no NaN or Infinity"),
      pointer: expect.stringContaining("/pending_action/arguments"),
    });
  }
});

test("they are never taken for a name, an id or a version", () => {
  const call = { tool: "pay", arguments: {} };
  for (const body of [
    calling({ ...call, tool: "<NaN>" }),
    calling({ ...call, tool_version: "<NaN>" }),
    calling(call, { dedupe_key: "<NaN>" }),
    calling(call, { timeout_threshold: "<Infinity>" }),
    calling(call, { preconditions: { order: "<NaN>" } }),
  ])
    expect(refusalOf(body).code).toBe("invalid_payload");
  const { envelope } = read(python(toolFailure({ task_id: "<NaN>", dedupe_key: "<NaN>", risk_level: "<NaN>" })));
  expect(envelope).toMatchObject({ taskId: null, dedupeKey: null, risk: "high" });
});
