import { describe, expect, test } from "vitest";
import { digest } from "@/lib/base/digest";
import { runtime } from "@/lib/base/runtime";
import { MASK } from "@/lib/masking/types";
import { parseObject } from "@/lib/reviews/core/arguments";
import { loadReview } from "@/lib/reviews/store/read-review";
import { age } from "@/test/api";
import { ok, refusal } from "@/test/client";
import { heldReply, PROVIDERS, withModel } from "@/test/model";
import { DRAFTS, goodReply, isSummary } from "@/test/model-replies";
import { startModelServer } from "@/test/model-server";
import { RAW_KINDS, rawContext } from "@/test/payloads";
import { draftDone } from "./endings";
import { readRefusedReplies } from "./read-replies";
import { skipAbandonedDrafts } from "./skip-abandoned";

const server = await startModelServer();
const world = withModel(server);

const forDrafts = (script) => (request) => (isSummary(request) ? goodReply(request) : script(request));
const proseOf = (kind) => [Object.values(DRAFTS[kind])[0]].flat()[0];
const invented = (kind) => () => ({
  write: JSON.stringify(DRAFTS[kind]).replace(proseOf(kind), `Invoice 90417 is overdue. ${proseOf(kind)}`),
});
const ROUTING = ["risk", "queue", "deadline", "on_timeout", "requires_confirmation", "allowed_decisions", "options"];

describe.each(RAW_KINDS)("the draft of a %s", (kind) => {
  test.each(PROVIDERS)("by %s replaces the built payload, and raises nothing but the priority", async (model) => {
    world.use(model);
    const posted = await world.agent.create(rawContext(kind));
    expect(posted).toMatchObject({ status: "pending", version: 1, draft: { status: "pending", model, attempts: 0 } });
    const review = await world.settled(posted);
    const draft = { status: "done", model, attempts: 1 };
    expect(review).toMatchObject({ draft, version: 2, priority: DRAFTS[kind].priority, degraded: false, warnings: [] });
    expect(JSON.stringify(review.payload)).toContain(proseOf(kind));
    for (const field of ROUTING) expect(review[field]).toEqual(posted[field]);
    expect(digest((await world.agent.get(`/reviews/${review.id}/payload`)).bytes)).toBe(review.checksum);
    expect(await world.actions(review)).toEqual([
      "created",
      "drafted",
      kind === "snapshot" ? "approved" : "summarized",
    ]);
    expect(server.requests).toHaveLength(kind === "snapshot" ? 1 : 2);
  });

  test("is repaired once", async () => {
    server.script = (request) => (server.requests.length === 1 ? invented(kind)() : goodReply(request));
    const review = await world.settled(await world.agent.create(rawContext(kind)));
    expect(review).toMatchObject({ draft: { status: "done", attempts: 2 }, degraded: false });
    expect(JSON.stringify(review.payload)).not.toContain("90417");
  });

  test.each([
    ["writes no JSON", () => ({ write: "Sorry.\0" }), 2, "Sorry.\0"],
    ["invents a number", invented(kind), 2, "90417"],
    ["hangs", () => "hang", 1, null],
    ["is down", () => ({ status: 500, retryAfter: "0" }), 1, null],
  ])("fails if the model %s, and a person gets the built payload", async (what, script, attempts, kept) => {
    server.script = forDrafts(script);
    if (what === "hangs") world.model.timeLimitMs = 50;
    const posted = await world.agent.create(rawContext(kind));
    const review = await world.settled(posted);
    const { payload, checksum, priority } = posted;
    expect(review).toMatchObject({ status: "pending", version: 1, degraded: true, payload, checksum, priority });
    expect(review.draft).toEqual({ status: "failed", model: world.model.name, attempts });
    expect(review.warnings).toEqual([{ pointer: "", detail: expect.stringContaining("The draft failed") }]);
    expect(refusal(await world.operator.decide(review, "approve"))).toBe("422 decision_not_allowed");

    const replies = await readRefusedReplies(world.operator.actor, review.id);
    expect(replies.map(({ reply }) => reply.includes(kept))).toEqual(kept ? [true, true] : []);
    expect(JSON.stringify(await world.history(review))).not.toMatch(/Sorry|90417 is/);
    expect((await world.calls(review)).at(-1).purpose).toBe("summary");
  });

  test("is dropped if a decision comes first", async () => {
    const held = heldReply();
    server.script = held.script;
    const posted = await world.agent.create(rawContext(kind));
    await world.asked();
    expect(ok(await world.operator.decide(posted, "reject")).draft.status).toBe("skipped");
    held.release();
    expect(await world.settled(posted)).toMatchObject({ version: 1, checksum: posted.checksum, status: "rejected" });
    expect(server.requests).toHaveLength(1);
  });

  test("is skipped at the daily cap, as if there were no model", async () => {
    world.model.dailyTokens = 1;
    const review = await world.settled(await world.agent.create(rawContext(kind)));
    const status = kind === "snapshot" ? "decided" : "pending";
    expect(review).toMatchObject({ draft: { status: "skipped", attempts: 0 }, degraded: false, status });
    expect(server.requests).toEqual([]);
  });
});

test("a receiver waits for the draft, and resumes with the drafted payload's checksum", async () => {
  const held = heldReply();
  server.script = held.script;
  const posted = await world.agent.create(rawContext("snapshot"));
  expect((await world.agent.resume(posted)).status).toBe(202);
  const waiting = world.agent.get(`/reviews/${posted.id}?wait=50`);
  held.release();
  const { checksum, decision } = ok(await waiting);
  expect(decision.by.type).toBe("policy");
  expect(refusal(await world.agent.resume(posted, { checksum: posted.checksum }))).toBe("422 checksum_mismatch");
  expect(ok(await world.agent.resume(posted, { checksum })).action).toBe("continue");
});

test.each([
  ["of high risk", { risk_level: "high" }, false],
  ["for an unknown receiver", { to_agent: "nobody" }, true],
])("a draft does not release a snapshot %s", async (_what, rest, degraded) => {
  const posted = await world.agent.create(rawContext("snapshot", rest));
  const { warnings, allowed_decisions } = posted;
  const expected = { status: "pending", draft: { status: "done" }, degraded, warnings, allowed_decisions };
  expect(await world.settled(posted)).toMatchObject(expected);
});

test("a draft lowers no priority, outdates the version that was read, and still matches its replay", async () => {
  const body = rawContext("clarification", { urgency: "critical" });
  const posted = await world.agent.create(body, { "idempotency-key": "sample" });
  expect((await world.settled(posted)).priority).toBe("critical");
  expect(refusal(await world.operator.decide(posted, "reject"))).toBe("409 version_conflict");
  expect(ok(await world.agent.post(body, { "idempotency-key": "sample" }))).toMatchObject({
    id: posted.id,
    version: 2,
  });
});

test("secrets and state stay from the model, and whole for the agent", async () => {
  const body = rawContext("incomplete_task", { state: "sample-opaque-state" });
  body.raw.current_state_snapshot = { api_key: "sample-secret-value", id: "LONG" };
  const posted = await world.agent.create(JSON.stringify(body).replace('"LONG"', "9007199254740993"));
  const review = await world.settled(posted);
  expect(review).toMatchObject({ draft: { status: "done" }, masked_paths: posted.masked_paths });
  expect(JSON.stringify(review.payload)).toContain(MASK);
  expect(JSON.stringify([review, server.requests])).not.toMatch(/sample-secret-value|sample-opaque-state/);
  expect((await world.agent.get(`/reviews/${review.id}/payload`)).text).toContain(
    '{"api_key":"sample-secret-value","id":9007199254740993}',
  );
});

test("options follow the drafted payload, but for the one that a time-out answers with", async () => {
  const options = (...labels) => labels.map((label, index) => ({ id: `${index}`, label }));
  const rest = { decision_options: options("Fiscal", "Calendar"), default_option: "0" };
  const { id } = await world.settled(await world.agent.create(rawContext("clarification", rest)));
  const review = await loadReview(runtime().db, world.agent.actor, id);
  const payload = parseObject(review.payload.payload.replace('"Fiscal"', '"Any"').replace('"Calendar"', '"Both"'));
  const work = { model: "sample", prompt: "sample", prompt_version: 1, trimmed: false, attempts: 1 };
  expect(draftDone(review, { payload, priority: null }, work).set?.options).toEqual(
    expect.arrayContaining(options("Fiscal", "Both")),
  );
});

test("a draft that has waited too long is skipped, and its late reply changes nothing", async () => {
  const held = heldReply();
  server.script = held.script;
  const [late, fresh] = [
    await world.agent.create(rawContext("snapshot")),
    await world.agent.create(rawContext("snapshot")),
  ];
  await world.asked(2);
  await age(late, "1 hour");
  await skipAbandonedDrafts();
  held.release();
  expect(await world.settled(late)).toMatchObject({ draft: { status: "skipped" }, version: 1, status: "decided" });
  expect((await world.settled(fresh)).draft.status).toBe("done");
});
