import { randomBytes } from "node:crypto";
import { sql } from "drizzle-orm";
import postgres from "postgres";
import { expect, onTestFinished, test } from "vitest";
import { migrate } from "@/db/migrate";
import { runtime } from "@/lib/runtime";
import { withApi } from "@/test/api";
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

test("in a long history, indexes answer a rare word and a rare filter", async () => {
  const review = await t.agent.create(call("plant", {}));
  ok(await t.operator.decide(review, "reject"));
  await runtime().db.$client`
    insert into reviews overriding system value
    select copy.* from reviews, generate_series(1001, 4000) as n,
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
  const owner = postgres(asOwner);
  onTestFinished(async () => {
    await owner.end();
    await drop();
    await client.unsafe(`drop role ${username}`);
  });
  await migrate(asOwner, "db/migrations");
  expect(await owner`select from pg_indexes where indexname = 'reviews_settled_by_text'`).toHaveLength(1);
});
