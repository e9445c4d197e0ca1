import { expect, test } from "vitest";
import { closeJobPool, openJobPool } from "./job-pool";

test("queries that wait for a connection still run when the pool is closed", async () => {
  const pool = openJobPool(process.env.TEST_DATABASE_URL, 1);
  const queries = [1, 2, 3].map((number) => pool.query("select $1::int as number", [number]));
  await closeJobPool(pool);
  expect((await Promise.all(queries)).map(({ rows }) => rows[0].number)).toEqual([1, 2, 3]);
});
