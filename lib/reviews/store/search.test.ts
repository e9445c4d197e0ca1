import { randomBytes } from "node:crypto";
import { sql } from "drizzle-orm";
import { expect, onTestFinished, test } from "vitest";
import { migrate } from "@/db/migrate";
import { openSql } from "@/db/sql";
import { claimDatabase } from "@/lib/base/keyring/claim-database";
import { runtime } from "@/lib/base/runtime";
import { SYSTEM } from "@/lib/base/system-actors";
import { purge } from "@/lib/retention/purge";
import { remaskStored } from "@/lib/reviews/core/remask";
import { changeReview } from "@/lib/reviews/core/transition";
import { readQueue } from "@/lib/reviews/queries/read-queue";
import { withApi } from "@/test/api";
import { copyReview } from "@/test/backlog";
import { call, ok } from "@/test/client";
import { createDatabase } from "@/test/create-database";
import { finish, listed } from "@/test/insights";
import { matching } from "./search";
import { atAnyStage } from "./stages";

const t = withApi();

const planOf = async (where) =>
  JSON.stringify(await runtime().db.execute(sql`explain select id from reviews where ${where}`));

test("a part of a word finds its review at every stage, in every order", async () => {
  const post = () => t.agent.create(call("pick", { fruit: "Quince" }));
  const [pending, decided, resumed, finished, rejected, withdrawn] = await Promise.all(Array.from({ length: 6 }, post));
  for (const review of [decided, resumed, finished]) ok(await t.operator.decide(review, "approve"));
  ok(await t.agent.resume(resumed));
  await finish(t.agent, finished, "succeeded");
  ok(await t.operator.decide(rejected, "reject"));
  ok(await t.agent.act(withdrawn, "withdraw"));
  await t.agent.create(call("pick", { fruit: "Medlar" }));

  const all = [pending, decided, resumed, finished, rejected, withdrawn].map(({ id }) => id).sort();
  for (const sort of ["newest", "oldest", "priority", "deadline"])
    expect((await listed(t.manager, { q: "UINC", sort })).sort()).toEqual(all);
});

test("an id that repeats a secret is not searched", async () => {
  const password = "sample-greengage-41";
  const review = await t.agent.create(
    call("log_in", { password }, { session_id: `run-${password}`, task_id: "damson" }),
  );
  expect(await listed(t.manager, { q: "greengage" })).toEqual([]);
  expect(await listed(t.manager, { q: "damson" })).toEqual([review.id]);
});

const FILLER = { first: "a", second: "b", third: "c", fourth: "d", fifth: "e", sixth: "f" };
const found = (q) => listed(t.manager, { q });

test("a call is found by a value at any depth, and never by a secret", async () => {
  const lines = [{ order: 77123, memo: 'two\nlines\0 "C:\\bins"', password: "sample-loquat-9" }];
  const args = { ...FILLER, lines, stock: { "SKU-4410": 1 }, echo: "it is sample-loquat-9" };
  const review = await t.agent.create(call("refund", args));
  for (const settle of [false, true]) {
    if (settle) ok(await t.operator.decide(review, "reject"));
    for (const q of ["77123", "refund 77123", "sku-4410", '"C:\\bins"']) expect(await found(q)).toEqual([review.id]);
    expect(await found("loquat")).toEqual([]);
  }
});

test("an edited call is found by what was proposed and by every edit, undone or not", async () => {
  const review = await t.agent.create(call("refund", { ...FILLER, to: "rowan" }));
  ok(await t.operator.edit(review, JSON.stringify({ ...FILLER, to: "sorrel", api_key: "sample-yarrow-77" })));
  ok(await t.operator.act(review, "revoke"));
  ok(await t.operator.edit(await t.operator.read(review), JSON.stringify({ ...FILLER, to: "tansy" })));
  for (const q of ["rowan", "sorrel", "tansy"]) expect(await found(q)).toEqual([review.id]);
  expect(await found("yarrow")).toEqual([]);
});

test("a value is found together with the name of its argument", async () => {
  const review = await t.agent.create(call("refund", { ...FILLER, lines: [{ parcel: 40417 }] }));
  expect(await found("refund parcel 40417")).toEqual([review.id]);
});

test("long texts do not crowd out a short value, and are searched up to the limit", async () => {
  const body = `${"Dear customer, ".repeat(1000)}bilberry ${"and so on ".repeat(10_000)}cloudberry`;
  const review = await t.agent.create(call("mail", { ...FILLER, body, order: "A-90817" }));
  expect(await found("A-90817 bilberry")).toEqual([review.id]);
  expect(await found("cloudberry")).toEqual([]);
});

test("a summary is searched whatever the order of its members", async () => {
  const review = await t.agent.create(call("plant", {}));
  const summary = { model: "sample-model", source: "model", text: 'A "big" \\ tamarind\0' };
  const event = { action: "review.summary_requested", data: { version: 1 } };
  await changeReview(SYSTEM, review.id, () => ({ by: SYSTEM, event, set: { summary } }));
  expect(await found('"big" tamarind')).toEqual([review.id]);
  expect(await found("sample-model")).toEqual([]);
});

test("the values of a review from an earlier release are found once it has been masked again", async () => {
  const args = { ...FILLER, order: "B-5521", sql: "ALTER ROLE app PASSWORD 'Zq9x$word'" };
  const review = await t.agent.create(call("migrate_sample", args));
  const client = runtime().db.$client;
  await client`update reviews set searched_values = null where id = ${review.id}`;
  await client`update payloads set masked_payload = null, masked_arguments = null where review_id = ${review.id}`;
  expect([await found("migrate_sample"), await found("B-5521")]).toEqual([[review.id], []]);

  await claimDatabase();
  await remaskStored();
  expect([await found("B-5521"), await found("Zq9x")]).toEqual([[review.id], []]);
});

test("a purged call is no longer found by its values", async () => {
  const review = await t.agent.create(call("refund", { ...FILLER, customer: "Whortle" }));
  ok(await t.operator.decide(review, "reject"));
  expect(await found("whortle")).toEqual([review.id]);
  await purge({ checkpoint: 0 });
  expect(await found("whortle")).toEqual([]);
});

test("in a long history, indexes answer a rare word and a rare filter", async () => {
  const review = await t.agent.create(call("plant", {}));
  ok(await t.operator.decide(review, "reject"));
  await runtime().db.$client`
    insert into reviews overriding system value
    select copy.* from reviews, generate_series(100001, 103000) as n,
      jsonb_populate_record(reviews, jsonb_build_object('id', md5(n::text), 'number', n, 'correlation_id', n)) as copy
    where reviews.id = ${review.id}`;
  await runtime().db.$client`vacuum analyze reviews`;
  expect(await planOf(matching("quince"))).toContain("reviews_settled_by_text");
  expect(await planOf(sql`queue = 'legal' and ${atAnyStage()}`)).toContain("reviews_settled_by_facet");
});

test("an owner who is no superuser gets the index", async () => {
  const { url, drop } = await createDatabase();
  const [username, password] = [`owner_${randomBytes(6).toString("hex")}`, randomBytes(12).toString("hex")];
  const client = runtime().db.$client;
  await client.unsafe(`create role ${username} login password '${password}'`);
  await client.unsafe(`alter database ${new URL(url).pathname.slice(1)} owner to ${username}`);
  const asOwner = Object.assign(new URL(url), { username, password }).href;
  const owner = openSql(asOwner);
  onTestFinished(async () => {
    await owner.end();
    await drop();
    await client.unsafe(`drop role ${username}`);
  });
  await migrate(asOwner, "db/migrations");
  expect(await owner`select from pg_indexes where indexname = 'reviews_settled_by_text'`).toHaveLength(1);
});

test("in a long queue, an index answers a rare word, and the count is exact", async () => {
  await copyReview(runtime().db.$client, (await t.agent.create(call("plant", {}))).id, 3000);
  await runtime().db.$client`vacuum analyze reviews`;
  expect(await planOf(sql`status = 'pending' and ${matching("quince")}`)).toContain("reviews_pending_by_text");
  const [{ pending }] = await runtime().db
    .$client`select count(*)::int as pending from reviews where status = 'pending'`;
  expect((await readQueue(t.manager.actor, {})).counts.open).toBe(pending);
});
