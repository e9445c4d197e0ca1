import { describe, expect, test } from "vitest";
import { KINDS } from "@/db/types";
import { modelFollower } from "@/lib/model/queue";
import { readState } from "@/lib/reviews/queries/read-state";
import { call, ok, refusal } from "@/test/client";
import { untilFollowed } from "@/test/followers";
import { heldReply, PROVIDERS, withModel } from "@/test/model";
import { goodReply, summaryFor } from "@/test/model-replies";
import { startModelServer, USAGE } from "@/test/model-server";
import { checkpoint, samples, snapshot } from "@/test/payloads";
import { summaryProgress } from "./progress";

const server = await startModelServer();
const world = withModel(server);

const forAPerson = (kind) => samples[kind](kind === "snapshot" ? { human_review_required: true } : {});
const results = async (review) => (await world.calls(review)).map(({ result }) => result);
const progress = async (review) => (await readState(world.operator.actor, review.id, summaryProgress)).summary_progress;
const invented = (request) => ({ write: { ...summaryFor(request), why: "Invoice 90417 is overdue." } });

describe.each(KINDS)("the summary of a %s", (kind) => {
  test.each(PROVIDERS)("is the template's at once, and then that of %s", async (name) => {
    world.use(name);
    const review = await world.agent.create(forAPerson(kind));
    expect(review.summary.source).toBe("template");
    const { summary, version } = await world.settled(review);
    const parts = summaryFor(server.requests[0]);
    expect([summary, version]).toMatchObject([{ source: "model", model: name, parts, trimmed: false }, 1]);
    expect(await world.actions(review)).toEqual(["created", "summarized"]);
    expect(await world.calls(review)).toMatchObject([
      { purpose: "summary", model: name, attempt: 1, result: "valid", input_tokens: USAGE.input, reply: null },
    ]);
  });

  test("is repaired once", async () => {
    server.script = (request) => (server.requests.length === 1 ? invented(request) : goodReply(request));
    const review = await world.agent.create(forAPerson(kind));
    expect((await world.settled(review)).summary.source).toBe("model");
    expect(await results(review)).toEqual(["invalid", "valid"]);
  });

  test.each([
    ["writes no JSON", () => ({ write: "Sorry." }), ["invalid", "invalid"]],
    ["invents a number", invented, ["invalid", "invalid"]],
    ["hangs", () => "hang", ["timeout"]],
    ["is down", () => ({ status: 500, retryAfter: "0" }), ["error"]],
  ])("stays the template's if the model %s", async (_what, script, expected) => {
    server.script = script;
    if (expected[0] === "timeout") world.model.timeLimitMs = 50;
    const review = await world.agent.create(forAPerson(kind));
    expect(await world.settled(review)).toMatchObject({ summary: review.summary, degraded: false, status: "pending" });
    expect(await results(review)).toEqual(expected);
    expect(await progress(review)).toEqual({ writing: false, failure: expected[0] });
  });
});

test("a review that the policy decides costs no call", async () => {
  expect((await world.settled(await world.agent.create(snapshot()))).status).toBe("decided");
  expect(server.requests).toEqual([]);
});

test("the model gets neither secrets nor state, wherever they are repeated", async () => {
  const tools = [{ name: "resize_database", description: "Signs in with sample-secret-value and resizes." }];
  ok(await world.other.send("PUT", "/tools", { tools }));
  const rest = { state: "sample-opaque-state", pause_reason: "It needs sample-secret-value." };
  await world.other.create(call("resize_database", { password: "sample-secret-value" }, rest));
  await world.idle();
  expect(server.requests[0].text).toContain("and resizes");
  expect(server.requests[0].text).not.toMatch(/sample-secret-value|sample-opaque-state/);
});

test("a summary says that its context was trimmed, and is searched", async () => {
  const review = await world.agent.create(checkpoint({ context_snapshot: { log: "A line. ".repeat(20_000) } }));
  expect((await world.settled(review)).summary.trimmed).toBe(true);
  const found = async (q) => ok(await world.operator.get(`/reviews?q=${q}`)).items.map(({ id }) => id);
  expect(await found("further+without")).toContain(review.id);
  expect(await found("will_happen")).toEqual([]);
});

test("a decision that comes first gets no summary, and no repair is paid for", async () => {
  const held = heldReply(invented);
  server.script = held.script;
  const review = await world.agent.create(checkpoint());
  await world.asked();
  ok(await world.operator.decide(review, "approve"));
  held.release();
  expect((await world.settled(review)).summary).toEqual(review.summary);
  expect(server.requests).toHaveLength(1);
});

test("a summary of arguments that were edited meanwhile is thrown away, and the new ones get their own", async () => {
  const [old, fresh] = [heldReply(), heldReply()];
  server.script = (request) => (request.text.includes("reporting-us") ? fresh : old).script(request);
  const review = await world.agent.create(checkpoint());
  await world.asked();
  ok(await world.operator.edit(review, '{"database":"reporting-us","cores":4}'));
  ok(await world.operator.act(review, "revoke"));
  await world.asked(2);
  old.release();
  fresh.release();
  await world.idle();
  const written = (await world.history(review)).filter(({ action }) => action === "review.summarized");
  expect(written.map(({ data }) => data.version)).toEqual([3]);
});

test("an edit and a reopening each put the template back", async () => {
  const edited = await world.settled(await world.agent.create(checkpoint()));
  expect(ok(await world.operator.edit(edited, '{"database":"reporting-us","cores":4}')).summary.source).toBe(
    "template",
  );

  const review = await world.agent.create(checkpoint());
  ok(await world.operator.decide(await world.settled(review), "approve"));
  expect(ok(await world.operator.act(review, "revoke")).summary).toEqual(review.summary);
  expect((await world.settled(review)).summary.source).toBe("model");
});

test("a decision's audit row holds the summary that it names", async () => {
  const seen = async (pick) => {
    const review = await world.agent.create(checkpoint());
    const first = (await world.settled(review)).summary;
    await world.operator.act(review, "summary");
    const second = (await world.settled(review)).summary;
    const [summary_id, expected] = pick(review.summary, first, second);
    expect(refusal(await world.operator.decide(review, "approve", { summary_id: "other" }))).toBe(
      "422 invalid_request",
    );
    ok(await world.operator.decide(review, "approve", { summary_id }));
    expect((await world.history(review)).at(-1).data.summary).toEqual(expected);
  };
  await seen((template) => ["template", template]);
  await seen((_, first) => [first.id, first]);
  await seen((_, __, second) => [undefined, second]);
});

test("asking for a new summary ten times makes one call, and takes someone who may decide", async () => {
  const review = await world.settled(await world.agent.create(checkpoint()));
  const held = heldReply();
  server.script = held.script;
  const replies = await Promise.all(Array.from({ length: 10 }, () => world.operator.act(review, "summary")));
  expect(replies.map(({ status }) => status)).toEqual(Array(10).fill(202));
  expect(await progress(review)).toEqual({ writing: true, failure: null });
  held.release();
  expect((await world.settled(review)).summary.id).not.toBe(review.summary.id);
  expect(await world.actions(review)).toEqual(["created", "summarized", "summary_requested", "summarized"]);

  for (const client of [world.agent, world.auditor]) {
    expect(refusal(await client.act(review, "summary"))).toBe("403 forbidden");
  }
  ok(await world.operator.decide(review, "reject"));
  expect(refusal(await world.operator.act(review, "summary"))).toBe("409 already_decided");
});

test("calls are bounded, the more pressing review goes first, and one decided while it queued costs nothing", async () => {
  const [first, second] = [heldReply(), heldReply()];
  server.script = (request) => (server.requests.length === 2 ? second : first).script(request);
  for (const _ of [1, 2]) await world.agent.create(checkpoint());
  await world.asked(2);
  const post = (risk_level) => world.agent.create(checkpoint({ risk_level, pause_reason: `marked-${risk_level}` }));
  const [, , rejected] = [await post("low"), await post("critical"), await post("medium"), await post("high")];
  ok(await world.operator.decide(rejected, "reject"));
  await untilFollowed(modelFollower);
  expect(server.requests).toHaveLength(2);
  first.release();
  await world.asked(5);
  second.release();
  await world.idle();
  expect(server.requests.slice(2).map(({ text }) => /marked-(\w+)/.exec(text)[1])).toEqual(["critical", "high", "low"]);
});
