import { APICallError } from "ai";
import { Agent, getGlobalDispatcher, setGlobalDispatcher } from "undici";
import { afterAll, beforeEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { z } from "zod";
import { inTurn, MODEL_KEY, modelSettings, startModelServer, USAGE } from "@/test/model-server";
import { attemptTask } from "./attempt";
import { pauseAfter } from "./back-off";
import type { ModelTask } from "./task";

const server = await startModelServer();
afterAll(server.close);
beforeEach(() => {
  server.requests.length = 0;
});

const task: ModelTask<{ colour: string }> = {
  prompt: { name: "sample", version: 1 },
  system: "Name the colour.",
  user: "The sky is blue.",
  trimmed: false,
  schema: z.object({ colour: z.string() }),
  maxOutputTokens: 100,
  check: ({ colour }) => (colour === "blue" ? [] : [{ pointer: "/colour", detail: "Not in the input" }]),
};
const GOOD = { write: { colour: "blue" } };

// Anthropic's older models are asked through a tool, and its newer ones through a format.
describe.each(["anthropic/claude-3-haiku", "anthropic/claude-haiku-4-5", "openai/sample", "compatible/org/sample"])(
  "%s",
  (name) => {
    const settings = modelSettings(server, name);

    test("a valid reply is returned with its cost", async () => {
      server.script = inTurn(GOOD);
      expect(await attemptTask(settings, task)).toMatchObject({
        output: { colour: "blue" },
        attempts: 1,
        calls: [{ result: "valid", errors: [], inputTokens: USAGE.input, outputTokens: USAGE.output }],
      });
      const schema = { required: ["colour"] };
      expect(server.requests).toMatchObject([
        { provider: settings.provider, key: MODEL_KEY, body: { model: settings.id }, schema },
      ]);
    });

    test("a reply that fails the check is repaired with its errors", async () => {
      server.script = inTurn({ write: { colour: "mauve" } }, GOOD);
      expect(await attemptTask(settings, task)).toMatchObject({ output: { colour: "blue" }, attempts: 2 });
      for (const part of [task.user, "mauve", "Not in the input"]) expect(server.requests[1]?.text).toContain(part);
    });

    test("two failures end it, and both are kept", async () => {
      server.script = inTurn({ write: { hue: "blue" } }, { write: '{"colour": "bl', cutOff: true });
      const { output, calls } = await attemptTask(settings, task);
      expect(output).toBeNull();
      expect(calls).toMatchObject([
        { result: "invalid", text: '{"hue":"blue"}', errors: [{ pointer: "/colour", detail: "Required" }] },
        { result: "invalid", errors: [{ detail: expect.stringContaining("cut off") }] },
      ]);
    });

    test("a 429, a 5xx and a dropped connection are sent again within one attempt", async () => {
      server.script = inTurn("crash", { status: 429, retryAfter: "0" }, { status: 529, retryAfter: "0" }, GOOD);
      expect(await attemptTask(settings, task)).toMatchObject({ output: { colour: "blue" }, attempts: 1 });
      expect(server.requests).toHaveLength(4);
    });

    test.each([
      [{ refuse: "I cannot help." }, "The provider refused to answer"],
      [{ status: 429, code: "insufficient_quota", retryAfter: "0" }, "HTTP 429"],
      [{ status: 429, code: "enforced_spend_limit_reached", retryAfter: "0" }, "HTTP 429"],
      [{ write: "", cutOff: true }, "still reasoning"],
    ])("%j is not asked for again", async (behaviour, detail) => {
      server.script = inTurn(behaviour);
      const { calls } = await attemptTask(settings, task);
      expect(calls).toMatchObject([{ result: "error", errors: [{ detail: expect.stringContaining(detail) }] }]);
      expect(server.requests).toHaveLength(1);
    });

    test("a hang ends at the time limit", async () => {
      // A server of its own, since the request may be read only after the limit, and would count in the next test.
      const silent = await startModelServer();
      onTestFinished(silent.close);
      const attempted = await attemptTask({ ...modelSettings(silent, name), timeLimitMs: 50 }, task);
      expect(attempted).toMatchObject({ output: null, attempts: 1, calls: [{ result: "timeout" }] });
    });

    test("a refused key is reported once, and never quoted", async () => {
      server.script = inTurn({ status: 401, message: `Unknown: ${MODEL_KEY}` });
      const { calls } = await attemptTask(settings, task);
      expect(calls).toMatchObject([{ result: "error", errors: [{ detail: "HTTP 401: Unknown: [key]" }] }]);
      expect(server.requests).toHaveLength(1);
    });
  },
);

const settings = modelSettings(server);

test.each([
  '```json\n{"colour": "blue"}\n```',
  'Here it is: {"colour": "blue"} Anything else?',
  '<think>Perhaps {"colour": "red"}</think>{"colour": "blue"}',
])("the object is found in %j", async (write) => {
  server.script = inTurn({ write });
  expect(await attemptTask(settings, task)).toMatchObject({ output: { colour: "blue" }, attempts: 1 });
});

test("a server that takes no schema is asked for plain JSON", async () => {
  server.script = ({ schema }) => (schema ? { status: 400, message: "response_format is not supported" } : GOOD);
  expect(await attemptTask(settings, task)).toMatchObject({ output: { colour: "blue" }, attempts: 1 });
});

test("a local model has room to reason and is asked to reason little, unless it cannot reason", async () => {
  server.script = ({ body }) =>
    body.reasoning_effort ? { status: 400, message: '"sample" does not support thinking' } : GOOD;
  expect(await attemptTask(settings, task)).toMatchObject({ output: { colour: "blue" }, attempts: 1 });
  expect(server.requests.map(({ body }) => [body.max_tokens, body.reasoning_effort])).toEqual([
    [4100, "low"],
    [4100, undefined],
  ]);
});

test("the limit that fetch has of its own does not cut a call short", async () => {
  const usual = getGlobalDispatcher();
  setGlobalDispatcher(new Agent({ headersTimeout: 1 }));
  onTestFinished(() => setGlobalDispatcher(usual));
  const silent = await startModelServer();
  onTestFinished(silent.close);
  // The reply comes once a request under the usual limit has run into it.
  const timedOut = () => fetch(`${silent.env().HOLDSHORT_MODEL_URL}/responses`, { method: "POST", body: "{}" });
  server.script = () => timedOut().catch(() => GOOD);
  expect(await attemptTask(settings, task)).toMatchObject({ output: { colour: "blue" } });
  expect(server.requests).toHaveLength(1);
});

test("a server that stays down is given up on", async () => {
  server.script = inTurn({ status: 503, retryAfter: "0" });
  expect(await attemptTask(settings, task)).toMatchObject({ output: null, calls: [{ result: "error" }] });
  expect(server.requests).toHaveLength(4);
});

test("pauses double unless Retry-After says how long, and a long one is not waited for", () => {
  const busy = (responseHeaders = {}) =>
    new APICallError({ message: "Busy", url: "", requestBodyValues: {}, statusCode: 429, responseHeaders });
  expect(pauseAfter(busy(), 0)).toBeLessThan(1000);
  expect(pauseAfter(busy(), 2)).toBeGreaterThanOrEqual(2000);
  expect(pauseAfter(busy({ "retry-after": "7" }), 0)).toBe(7000);
  expect(pauseAfter(busy({ "retry-after": new Date(0).toUTCString() }), 0)).toBe(0);
  expect(pauseAfter(busy({ "retry-after": "3600" }), 0)).toBeNull();
});

test("an abort rejects, and counts as no call", async () => {
  server.script = inTurn("hang");
  const [stop, onCall] = [new AbortController(), vi.fn()];
  const attempt = attemptTask(settings, task, { signal: stop.signal, onCall });
  await vi.waitUntil(() => server.requests.length, { timeout: 10_000 });
  stop.abort(new Error("Stopping"));
  await expect(attempt).rejects.toThrow("Stopping");
  expect(onCall).not.toHaveBeenCalled();
});
