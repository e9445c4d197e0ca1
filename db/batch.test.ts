import { expect, test } from "vitest";
import { runtime } from "@/lib/base/runtime";
import { withRuntime } from "@/test/database";
import { itemsWith, runBatched } from "./batch";

withRuntime();

const ITEMS = itemsWith("n integer, text text");
const DIVIDE = `select 60 / n, pg_current_xact_id()::text, item.text, ordinality from ${ITEMS} where n >= 0 order by n desc`;

const run = (n, text) => runBatched(runtime().db, DIVIDE, { n, text });
const statementsOf = (rows) => new Set(rows.map(([, transaction]) => transaction)).size;

test("items of one turn share a statement, and each gets its own row or none", async () => {
  const odd = `"'); \\ $1 😀`;
  const [first, none, second] = await Promise.all([run(2, odd), run(-1), run(3)]);
  expect([first, none, second]).toEqual([[30, first[1], odd], undefined, [20, first[1], null]]);
  expect(statementsOf([first, await run(2)])).toBe(2);
});

test("an item that the database refuses fails alone", async () => {
  const results = await Promise.allSettled([run(2), run(0), run(4, "\u0000"), run(3)]);
  expect(results.map(({ value, reason }) => value?.[0] ?? reason.code)).toEqual([30, "22012", "22P05", 20]);
});

test("any other failure reaches every item", async () => {
  const broken = (n) => runBatched(runtime().db, `select missing from ${ITEMS}`, { n });
  const results = await Promise.allSettled([broken(1), broken(2)]);
  expect(results.map(({ reason }) => reason.code)).toEqual(["42703", "42703"]);
});

test("a batch is bounded in items and in size, and none is lost", async () => {
  const names = Array.from({ length: 250 }, (_, index) => `item ${index}`);
  const many = await Promise.all(names.map((name) => run(1, name)));
  expect(many.map(([, , name]) => name)).toEqual(names);
  expect(statementsOf(many)).toBe(3);
  expect(statementsOf(await Promise.all([run(1), run(1, "x".repeat(600_000)), run(1)]))).toBe(3);
});

test("a transaction's items stay in it", async () => {
  const rows = await runtime().db.transaction(async (tx) => {
    const [inside, outside] = await Promise.all([runBatched(tx, DIVIDE, { n: 1 }), run(1)]);
    return [inside, await runBatched(tx, DIVIDE, { n: 1 }), outside];
  });
  expect([statementsOf(rows.slice(0, 2)), statementsOf(rows)]).toEqual([1, 2]);
});

test("PostgreSQL plans for one item", async () => {
  const [[plan]] = await runtime().db.$client.arrays(`explain select * from ${ITEMS}`, ["[]"]);
  expect(plan).toContain(" rows=1 ");
});
