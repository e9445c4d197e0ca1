import { cpSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { createDatabase } from "@/test/create-database";
import { migrate } from "./migrate";
import journal from "./migrations/meta/_journal.json";
import { openSql } from "./sql";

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

/** The migrations of a later release, which has one more. */
function laterRelease(statements) {
  const folder = mkdtempSync(join(tmpdir(), "holdshort-test-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  cpSync("db/migrations", folder, { recursive: true });
  const last = journal.entries.at(-1);
  const entries = [...journal.entries, { ...last, idx: last.idx + 1, when: last.when + 1, tag: "later" }];
  writeFileSync(join(folder, "meta/_journal.json"), JSON.stringify({ ...journal, entries }));
  writeFileSync(join(folder, "later.sql"), statements.join("--> statement-breakpoint"));
  return folder;
}

test("an upgrade is applied whole and once, however many start, and older code then refuses the database", async () => {
  const url = await emptyDatabase();
  await migrate(url, "db/migrations");
  const addAgent = "insert into agents (name) values (gen_random_uuid())";
  await expect(migrate(url, laterRelease([addAgent, "select 1 / 0"]))).rejects.toThrow();

  const later = laterRelease([addAgent]);
  expect((await Promise.all([1, 2, 3].map(() => migrate(url, later)))).sort()).toEqual([0, 0, 1]);
  const client = openSql(url);
  expect(await client`select from agents`.finally(() => client.end())).toHaveLength(1);
  await expect(migrate(url, "db/migrations")).rejects.toThrow("a newer version of Holdshort");
});

test("migrations are in order of time, since one that is older than the last would be skipped", () => {
  const times = journal.entries.map((entry) => entry.when);
  expect(times).toEqual(times.toSorted((a, b) => a - b));
});
