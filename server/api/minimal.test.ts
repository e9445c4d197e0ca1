import { randomUUID } from "node:crypto";
import { beforeAll, expect, test } from "vitest";
import { COMMAND_LINE } from "@/lib/base/system-actors";
import { applyPolicy } from "@/lib/policy/apply";
import { withApi } from "@/test/api";
import { call, ok, refusal } from "@/test/client";
import { snapshot, toolFailure } from "@/test/payloads";

const t = withApi();
const MINIMAL = { prefer: "respond-async, return=minimal" };

beforeAll(() => {
  const rules = [
    { name: "reads", when: { tool: "read" }, effect: "allow" },
    { name: "drops", when: { tool: "drop" }, effect: "deny" },
  ];
  return applyPolicy(COMMAND_LINE, JSON.stringify({ rules }));
});

const act = (client, { id }, verb, body) => client.send("POST", `/reviews/${id}/${verb}`, body, { headers: MINIMAL });
const postFor = (attempt, payload, headers) =>
  t.agent.send("POST", `/reviews?attempt_id=${attempt}`, payload, { headers });

test("minimal replies carry a call from its post to its outcome, with secrets masked for the user", async () => {
  const posted = await t.agent.post(call("pay", { amount: 5, password: "sample-Zq9x7k2m" }), MINIMAL);
  expect(posted.headers.get("preference-applied")).toBe("return=minimal");
  const review = posted.json;
  expect(review).toMatchObject({ status: "pending", version: 1, resume_token: expect.any(String) });
  expect([review.payload, review.summary]).toEqual([undefined, undefined]);

  const decided = await act(t.operator, review, "decision", { type: "approve", version: 1, note: "Go on." });
  expect(decided.json).toMatchObject({ id: review.id, status: "decided", version: 1 });
  expect(decided.text).not.toMatch(/Zq9x7k2m|resume_token/);
  const resumed = ok(await act(t.agent, review, "resume", { resume_token: review.resume_token, attempt_id: "a" }));
  expect(resumed).toMatchObject({
    action: "run",
    tool_call: review.tool_call,
    message: expect.stringContaining("Go on."),
  });
  expect([resumed.plan, resumed.prompt]).toEqual([undefined, undefined]);
  expect(ok(await act(t.agent, review, "outcome", { attempt_id: "a", status: "succeeded" })).status).toBe("finished");
});

test("after an edit, a minimal resume has the same message, and the proposal", async () => {
  const review = await t.agent.create(call("pay", { amount: 5 }));
  ok(await t.operator.edit(review, '{"amount":7}'));
  const minimal = ok(await act(t.agent, review, "resume", { resume_token: review.resume_token, attempt_id: "a" }));
  expect(minimal.message).toBe(ok(await t.agent.resume(review, { attempt_id: "a" })).message);
  expect(minimal.review.payload.pending_action.arguments).toEqual({ amount: 5 });
});

test("a post claims a call that a rule allows, once, and its attempt can ask again", async () => {
  const key = { "idempotency-key": randomUUID() };
  const review = (await postFor("a", call("read", { page: 1 }), key)).json;
  expect(review).toMatchObject({ status: "resumed", continuation: { action: "run", tool_call: review.tool_call } });
  expect(await t.actions(review)).toEqual(["created", "approved", "resumed"]);
  for (const attempt of ["a", "b"])
    expect(ok(await postFor(attempt, call("read", { page: 1 }), key)).continuation).toBeUndefined();
  expect(refusal(await t.agent.resume(review, { attempt_id: "b" }))).toBe("409 already_resumed");
  expect(ok(await t.agent.resume(review, { attempt_id: "a" }))).toMatchObject(review.continuation);
});

test.each([
  ["needs a person", () => call("pay", {}), "pending"],
  ["is denied", () => call("drop", {}), "rejected"],
  ["is of high risk", () => call("read", {}, { risk_level: "high" }), "pending"],
  ["only a dedupe key could find again", () => call("read", {}, { dedupe_key: randomUUID() }), "decided"],
  ["is no call", snapshot, "decided"],
])("a post claims nothing that %s", async (_, payload, status) => {
  const review = (await postFor("a", payload())).json;
  expect([review.status, review.continuation]).toEqual([status, undefined]);
});

test("a post claims nothing in a halted task, and needs a usable attempt id", async () => {
  await t.agent.create(toolFailure({ task_id: "stopped" }));
  expect(refusal(await postFor("a", call("read", {}, { task_id: "stopped" })))).toBe("409 task_halted");
  expect(refusal(await postFor("", call("read", {})))).toBe("422 invalid_request");
});

test.each([{}, MINIMAL])("a conflict hides as much from a user as a change does, with %j", async (headers) => {
  const review = await t.agent.create(call("shell", { command: "PGPASSWORD=sample-Zq9x7k2m psql" }));
  const decide = (type) => t.operator.send("POST", `/reviews/${review.id}/decision`, { type, version: 1 }, { headers });
  const replies = [await decide("reject"), await decide("approve")];
  expect(replies[1].json).toMatchObject({ code: "already_decided", review: { id: review.id } });
  for (const { text } of replies) expect(text).not.toContain("Zq9x7k2m");
});
