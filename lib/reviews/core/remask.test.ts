import { expect, test } from "vitest";
import { claimDatabase } from "@/lib/base/keyring/claim-database";
import { runtime } from "@/lib/base/runtime";
import { MASK } from "@/lib/masking/types";
import { withApi } from "@/test/api";
import { call, ok } from "@/test/client";
import { remaskStored } from "./remask";

const t = withApi();

/** A review with the copies that 0.1.0 made of it. */
async function storedEarlier(args, shown) {
  const review = await t.agent.create(call("run", args));
  const sql = runtime().db.$client;
  const text = JSON.stringify(shown);
  const paths = JSON.stringify(["/tool_call/arguments/sql", "/payload/pending_action/arguments/sql"]);
  await sql`update reviews set title = ${`run · ${text}`}, masked_paths = ${paths} where id = ${review.id}`;
  await sql`
    update payloads set masked_arguments = ${text}, masked_payload = replace(payload, ${JSON.stringify(args)}, ${text})
    where review_id = ${review.id}`;
  return review;
}

test("the decider of a review that was pending across the upgrade sees what it does", async () => {
  const sql = "UPDATE users SET password=0-- WHERE id = 7";
  const review = await storedEarlier({ sql }, { sql: `UPDATE users SET password=${MASK} WHERE id = 7` });
  expect((await t.operator.read(review)).tool_call.arguments).toEqual({ sql });
});

test("a secret that only a stored review's state names is masked", async () => {
  const review = await t.agent.create(call("run", { text: "tulip-garden" }));
  const sql = runtime().db.$client;
  await sql`update payloads set state = '{"password":"tulip-garden"}' where review_id = ${review.id}`;
  await sql`update install set remasked_from = null`;
  await claimDatabase();
  await remaskStored();
  expect((await t.operator.get("/reviews")).text).not.toContain("tulip-garden");
  await sql`update install set remasked_from = null`;
});

test("what an earlier release left in view is masked once, and nothing else changes", async () => {
  const args = { sql: "ALTER ROLE app PASSWORD 'Zq9x$word'", marked_once: "hidden-before" };
  const review = await storedEarlier(args, { ...args, marked_once: MASK });
  const plain = await t.agent.create(call("run", { n: 1 }));
  const before = [await t.operator.read(plain), await t.history(review)];
  const found = async () => ok(await t.operator.get("/reviews?q=Zq9x")).items;
  expect(await found()).toHaveLength(1);

  await claimDatabase();
  await remaskStored();
  expect(await found()).toEqual([]);
  expect((await t.operator.get("/reviews")).text).not.toMatch(/Zq9x|hidden-before/);
  expect([await t.operator.read(plain), await t.history(review)]).toEqual(before);
  expect(await runtime().db.$client`select remasked_from::int from install`).toEqual([{ remasked_from: 0 }]);

  ok(await t.operator.decide(review, "approve"));
  expect(ok(await t.agent.resume(review)).tool_call.arguments).toEqual(args);
});
