import postgres from "postgres";
import { expect, onTestFinished, test } from "vitest";
import { createDatabase } from "@/test/database";
import { migrate } from "./migrate";
import journal from "./migrations/meta/_journal.json";

async function emptyDatabase() {
  const { url, drop } = await createDatabase();
  onTestFinished(drop);
  return url;
}

test("of replicas that start together, one migrates and the others wait for it", async () => {
  const url = await emptyDatabase();
  const applied = await Promise.all([1, 2, 3].map(() => migrate(url, "db/migrations")));
  expect(applied.sort()).toEqual([0, 0, journal.entries.length]);
});

test("a database that a newer version has migrated is refused", async () => {
  const url = await emptyDatabase();
  await migrate(url, "db/migrations");
  const client = postgres(url);
  await client`insert into drizzle.__drizzle_migrations (hash, created_at) values ('later', ${journal.entries.at(-1).when + 1})`;
  await client.end();
  await expect(migrate(url, "db/migrations")).rejects.toThrow("a newer version of Holdshort");
});

test("migrations are in order of time, since one that is older than the last would be skipped", () => {
  const times = journal.entries.map((entry) => entry.when);
  expect(times).toEqual(times.toSorted((a, b) => a - b));
});
