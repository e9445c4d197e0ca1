import { randomUUID } from "node:crypto";
import { eq } from "drizzle-orm";
import { beforeAll, expect, test } from "vitest";
import { deliveries, modelCalls, payloads, webhookMessages } from "@/db/schema";
import { KINDS } from "@/db/types";
import { seal } from "@/lib/audit/chain/seal";
import { verifyChain } from "@/lib/audit/chain/verify";
import { runtime } from "@/lib/base/runtime";
import { COMMAND_LINE } from "@/lib/base/system-actors";
import { readRecord } from "@/lib/history/read-record";
import { readInsights } from "@/lib/insights/read";
import { readCalls } from "@/lib/reviews/bulk/read-calls";
import { dryRunPolicy } from "@/lib/reviews/queries/dry-run";
import { readBody } from "@/lib/reviews/queries/read-body";
import { readQueue } from "@/lib/reviews/queries/read-queue";
import { readSession } from "@/lib/reviews/queries/read-session";
import { readState } from "@/lib/reviews/queries/read-state";
import { readSurroundings } from "@/lib/reviews/queries/read-surroundings";
import { clientFor, withApi } from "@/test/api";
import { fillInstall } from "@/test/backups/sample-install";
import { call, ok, refusal } from "@/test/client";
import { checkpoint } from "@/test/payloads";
import { tablesHolding } from "@/test/tables";
import { purge } from "./purge";
import { readRetention } from "./settings";

const t = withApi();
const HOUR = 3_600_000;
const AT_ONCE = Object.fromEntries(KINDS.map((kind) => [kind, 0]));
let sample;
beforeAll(async () => {
  sample = await fillInstall();
});

async function purgedNames() {
  const names = [];
  for (const [name, review] of Object.entries(sample.reviews))
    if ((await t.manager.read(review)).purged_at) names.push(name);
  return names;
}

test("nothing is purged unless a setting says so, and a kind's own setting wins", () => {
  expect(readRetention({})).toEqual({});
  expect(readRetention({ HOLDSHORT_RETENTION_SNAPSHOT: "12h" })).toEqual({ snapshot: 12 * HOUR });
  const some = readRetention({ HOLDSHORT_RETENTION: "2 days", HOLDSHORT_RETENTION_TOOL_FAILURE: "forever" });
  expect([some.checkpoint, some.tool_failure]).toEqual([48 * HOUR, undefined]);
  for (const bad of ["30", "6m", "0d", "-1d", "1y", "soon"])
    expect(() => readRetention({ HOLDSHORT_RETENTION_CHECKPOINT: bad })).toThrow(
      "HOLDSHORT_RETENTION_CHECKPOINT must be",
    );
});

test("the period counts from a review's end, for its kind alone", async () => {
  await runtime().db
    .$client`update reviews set created_at = now() - interval '2 hours', decided_at = decided_at - interval '2 hours'`;
  expect([await purge({}), await purge({ checkpoint: HOUR })]).toEqual([0, 0]);
  await purge({ snapshot: 0 });
  expect(await purgedNames()).toEqual([
    "snapshot-finished",
    "snapshot-rejected",
    "snapshot-expired",
    "snapshot-withdrawn",
  ]);
});

test("a review that is pending, unclaimed, of unknown outcome or still halting is never purged", async () => {
  await purge(AT_ONCE);
  const ended = Object.entries(sample.reviews).filter(([name]) =>
    /finished|rejected|expired|withdrawn|denied/.test(name),
  );
  const due = ended.filter(([, review]) => !review.halting).map(([name]) => name);
  expect([await purgedNames(), ended.length - due.length]).toEqual([due, 6]);
  expect(await purge(AT_ONCE)).toBe(0);
});

test("no table keeps anything that came from a payload, a note or a comment", async () => {
  const { db } = runtime();
  const word = "zebrafinch";
  const rest = {
    state: { word },
    pause_reason: word,
    approval_authority: word,
    preconditions: { row: word },
    priority: word,
    requested_by: `${word}@example.com`,
  };
  const options = ["approve", "edit", "reject", { id: word, label: word }];
  const pending_action = {
    tool: "pay",
    arguments: { [word]: word, password: "hunter-sample" },
    input_schema: { title: word },
  };
  const review = await t.agent.create(checkpoint({ ...rest, pending_action, decision_options: options }));
  const edit = { arguments: { to: word }, context: word, note: `Not ${word} with hunter-sample`, confirm: true };
  ok(await t.manager.act(review, "comments", { text: word }));
  ok(await t.manager.decide(review, "edit", edit));
  const attempt_id = randomUUID();
  ok(await t.agent.resume(review, { attempt_id, preconditions: rest.preconditions }));
  ok(await t.agent.act(review, "outcome", { attempt_id, status: "succeeded", result: word }));

  const counts = { promptVersion: 1, attempt: 1, inputTokens: 5, outputTokens: 5, ms: 5 };
  const said = { reply: word, errors: [{ pointer: "", detail: word }] };
  await db
    .insert(modelCalls)
    .values({ reviewId: review.id, purpose: "draft", model: "m", prompt: "p", result: "invalid", ...counts, ...said });
  const replacedSummaries = [{ version: 1, summary: { text: word } }];
  await db.update(payloads).set({ replacedSummaries }).where(eq(payloads.reviewId, review.id));
  const [{ channelId }] = await db.select().from(deliveries);
  const [sent] = await db
    .insert(deliveries)
    .values({ channelId, reviewId: review.id, auditId: 1, reason: "changed" })
    .returning();
  await db.insert(webhookMessages).values({ deliveryId: sent.id, eventId: "evt", body: word });
  expect(await tablesHolding(word)).toEqual(
    expect.arrayContaining(["model_calls", "payloads", "reviews", "webhook_messages"]),
  );

  expect(await purge(AT_ONCE)).toBe(1);
  expect([await tablesHolding(word), await tablesHolding("hunter-sample")]).toEqual([[], []]);
  expect(ok(await t.manager.get(`/reviews?q=${word}`)).items).toEqual([]);
  expect((await t.actions(review)).at(-1)).toBe("purged");
});

test("the text of a row about no review goes once the longest period is over", async () => {
  await t.manager.get("/audit/export?q=goldcrest");
  await purge({ ...AT_ONCE, snapshot: undefined });
  await purge({ ...AT_ONCE, snapshot: HOUR });
  expect(await tablesHolding("goldcrest")).toEqual(["audit"]);
  await purge(AT_ONCE);
  expect(await tablesHolding("goldcrest")).toEqual([]);
});

test("every route and page copes with a purged review", async () => {
  const agent = clientFor(sample.key);
  const user = t.manager.actor;
  for (const name of await purgedNames()) {
    const review = sample.reviews[name];
    const { id, status, checksum } = review;
    const gone = { id, status, checksum, payload: null, tool_call: null, summary: { text: "" } };
    expect(await agent.read(review)).toMatchObject(gone);
    for (const client of [agent, t.manager])
      for (const part of ["payload", "original"])
        expect(refusal(await client.get(`/reviews/${id}/${part}`))).toBe("410 purged");
    expect(refusal(await agent.resume(review))).toBe("410 purged");
    expect(refusal(await t.manager.act(review, "revoke"))).toMatch(/^409/);
    await expect(readBody(user, id)).rejects.toMatchObject({ code: "purged" });
    expect((await readState(user, id)).timeline.at(-1).action).toBe("review.purged");
    expect((await readRecord(user, id)).review).toMatchObject(gone);
    expect((await readCalls(user, [id]))[0].barred.approve).toBe("It is no longer pending.");
  }
  const finished = sample.reviews["checkpoint-finished"];
  const { session_id, task_id } = finished;
  const replay = await agent.post(checkpoint({ session_id, task_id }), { "idempotency-key": "checkpoint-finished" });
  expect(ok(replay)).toMatchObject({ id: finished.id, status: "finished", payload: null });
  ok(await t.manager.act(finished, "comments", { text: "Still on record." }));

  const ids = (items) => items.map(({ id }) => id);
  expect(ids(ok(await agent.get("/reviews?limit=200")).items)).toContain(finished.id);
  expect(ids((await readQueue(user, { view: "closed" })).items)).toContain(finished.id);
  expect(ids((await readSession(user, { agent: finished.agent, id: session_id })).items)).toEqual([finished.id]);
  expect(ids((await readSurroundings(user, sample.reviews["checkpoint-pending"].id)).precedent)).toContain(finished.id);
  await expect(readInsights(user, {})).resolves.toBeTruthy();
  const kept = Object.keys(sample.reviews).length - (await purgedNames()).length;
  expect((await dryRunPolicy(COMMAND_LINE, "rules: []")).tried).toBe(kept);

  await seal();
  expect((await verifyChain(COMMAND_LINE)).faults).toEqual([]);
  const events = ok(await agent.get("/events?limit=200")).items.filter(({ data }) => data.review.id === finished.id);
  expect(events.at(-1)).toMatchObject({
    type: "review.purged",
    data: { review: { tool_call: null }, omitted: ["tool_call"] },
  });
});

test("a purge frees a dedupe key that no resume had freed", async () => {
  const ask = () => t.agent.create(call("drop_ledger", {}, { dedupe_key: "again" }));
  const first = await ask();
  await purge(AT_ONCE);
  expect((await ask()).id).not.toBe(first.id);
  await purge(AT_ONCE);
});

test("replicas that purge together work through several batches, and audit each review once", async () => {
  await Promise.all(Array.from({ length: 210 }, () => t.agent.create(call("drop_ledger", {}))));
  const [one, other] = await Promise.all([purge(AT_ONCE), purge(AT_ONCE)]);
  expect(one + other).toBe(210);
  const twice = await runtime().db
    .$client`select from audit where action = 'review.purged' group by review_id having count(*) > 1`;
  expect(twice).toHaveLength(0);
});
