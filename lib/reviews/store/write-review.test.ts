import { expect, onTestFinished, test, vi } from "vitest";
import { runtime } from "@/lib/base/runtime";
import { decide } from "@/lib/reviews/decide/decide";
import { createReview } from "@/lib/reviews/post/create";
import { resume } from "@/lib/reviews/resume/resume";
import { withApi } from "@/test/api";
import { call } from "@/test/client";
import { finish } from "@/test/insights";
import { newChannel, startReceiver } from "@/test/notifications";
import { withSampleDrivers } from "@/test/sample-drivers";
import { loadReview } from "./read-review";

const t = withApi();
withSampleDrivers();

const post = (text, key) => createReview(t.agent.actor, Buffer.from(text), { idempotencyKey: key });
const approve = (user, { id, version }) => decide(user.actor, id, { type: "approve", version });
const claim = ({ id, resume_token }, attempt_id) => resume(t.agent.actor, id, { resume_token, attempt_id });

async function actionsOf({ id }) {
  const rows = await runtime().db.$client`select action from audit where review_id = ${id} order by id`;
  return rows.map(({ action }) => action.replace("review.", ""));
}

test("reviews that share their statements keep their own bytes, arguments and history", async () => {
  const texts = Array.from({ length: 12 }, (_, n) => JSON.stringify(call("pay", { n }), null, n % 2));
  const reviews = (await Promise.all(texts.map((text) => post(text)))).map(({ review }) => review);
  const revisions = await Promise.all(reviews.map(({ id }) => loadReview(runtime().db, t.agent.actor, id)));
  expect(new Set(revisions.map(({ revision }) => revision)).size).toBeLessThan(reviews.length);

  const edit = ({ id, version }, n) => decide(t.operator.actor, id, { type: "edit", version, arguments: `{"m":${n}}` });
  await Promise.all(reviews.map((review, n) => (n % 3 ? approve(t.operator, review) : edit(review, n))));
  const resumed = await Promise.all(reviews.map((review) => claim(review, "first")));
  for (const [n, review] of reviews.entries()) {
    expect(resumed[n].continuation.tool_call.arguments).toBe(n % 3 ? `{"n":${n}}` : `{"m":${n}}`);
    expect((await t.agent.get(`/reviews/${review.id}/original`)).text).toBe(texts[n]);
    expect(await actionsOf(review)).toEqual(["created", n % 3 ? "approved" : "edited", "resumed"]);
  }
});

test("of the same post, decision or resume in one statement, one is stored", async () => {
  const text = JSON.stringify(call("pay", { n: 1 }));
  const posts = await Promise.all([1, 2, 3].map(() => post(text, "one key")));
  expect(posts.filter(({ replayed }) => !replayed)).toHaveLength(1);
  expect(new Set(posts.map(({ review }) => review.id)).size).toBe(1);
  const [{ review }] = posts;

  const ends = async (all) => (await Promise.allSettled(all)).map(({ reason }) => reason?.code ?? "won").sort();
  expect(await ends([approve(t.operator, review), approve(t.manager, review)])).toEqual(["already_decided", "won"]);
  expect(await ends([claim(review, "first"), claim(review, "second")])).toEqual(["already_resumed", "won"]);
  expect(await actionsOf(review)).toEqual(["created", "approved", "resumed", "resume_refused"]);
});

test("a large review is read apart from the others", async () => {
  const [small, large] = [
    await t.agent.create(call("pay", {})),
    await t.agent.create(call("pay", { text: "x".repeat(60_000) })),
  ];
  const arrays = vi.spyOn(runtime().db.$client, "arrays");
  onTestFinished(() => arrays.mockRestore());
  const read = await Promise.all([small, large, small].map(({ id }) => loadReview(runtime().db, t.agent.actor, id)));
  expect(read.map(({ row }) => row.id)).toEqual([small.id, large.id, small.id]);
  expect((await Promise.all(arrays.mock.results.map(({ value }) => value))).map((rows) => rows.length)).toEqual([2, 1]);
});

test("a locked review holds up no other, and is changed once it is free", async () => {
  const [locked, free] = [await t.agent.create(call("pay", { n: 1 })), await t.agent.create(call("pay", { n: 2 }))];
  const { held } = await runtime().db.$client.begin(async (tx) => {
    await tx`select from reviews where id = ${locked.id} for update`;
    const held = approve(t.operator, locked);
    expect((await approve(t.operator, free)).status).toBe("decided");
    return { held };
  });
  expect((await held).status).toBe("decided");
  expect(await actionsOf(locked)).toEqual(["created", "approved"]);
});

test("a change opens no transaction, whichever channels will hear of it", async () => {
  const { url } = await startReceiver();
  for (const type of ["people", "program"]) await newChannel(type, { url });
  const transaction = vi.spyOn(runtime().db, "transaction");
  onTestFinished(() => transaction.mockRestore());
  await finish(
    t.agent,
    await approve(t.operator, await t.agent.create(call("pay", {}))).then(t.agent.read),
    "succeeded",
  );
  expect(transaction).not.toHaveBeenCalled();
});
