import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, expect, test } from "vitest";
import { startDatabase } from "@/chaos/database";
import { startPgBouncer } from "@/chaos/proxies";
import { openJobPool } from "@/db/job-pool";
import { installProxies } from "@/scripts/proxies.js";
import { apiClient, call, ok } from "@/test/client";
import { newInstall } from "@/test/install";
import { until } from "@/test/server";
import { freePort } from "./postgres/cluster";

const ODD_DEFAULTS = {
  DateStyle: "'SQL, DMY'",
  TimeZone: "'Asia/Kathmandu'",
  IntervalStyle: "sql_standard",
  extra_float_digits: "-5",
  bytea_output: "escape",
  standard_conforming_strings: "off",
  client_encoding: "LATIN1",
  search_path: "other, public",
  default_transaction_isolation: "serializable",
  array_nulls: "off",
};

const hasPooler = !(await installProxies()).includes("pgbouncer");
const folder = mkdtempSync(join(tmpdir(), "holdshort-test-"));
const steps = [];
const lifetime = { defer: (step) => steps.push(step) };
let database;

beforeAll(async () => {
  database = await startDatabase(lifetime, folder, await freePort(0));
});
afterAll(async () => {
  for (const step of steps.reverse()) await step();
  rmSync(folder, { recursive: true });
});

/** An install on a new database that has these defaults. */
async function installWith(defaults, pooled) {
  for (const statement of ["drop database holdshort with (force)", "create database holdshort"])
    await database.query(statement, "postgres");
  const settings = Object.entries(defaults).map(([name, value]) => `alter database holdshort set ${name} = ${value}`);
  await database.query(["create schema other", ...settings].join(";"));
  const port = pooled ? await freePort(0) : database.port;
  if (pooled) await startPgBouncer(lifetime, mkdtempSync(join(folder, "pooler-")), port, database);
  const url = database.urlOf(port);
  return { url, install: await newInstall({ embedded: true, env: { DATABASE_URL: url } }) };
}

const expectAbout = (time, ms) => expect(Math.abs(new Date(time).getTime() - ms)).toBeLessThan(120_000);

test.for([
  ["directly", false],
  ["behind PgBouncer", true],
])("a database with odd defaults works %s", { timeout: 180_000 }, async ([, pooled], { skip }) => {
  skip(pooled && !hasPooler, "PgBouncer is not installed");
  const { url, install } = await installWith(ODD_DEFAULTS, pooled);
  const server = await install.serve();
  const [{ key }, admin] = await Promise.all([install.addAgent(), install.addUser("admin")]);
  const [agent, user] = [apiClient(server.url, key), apiClient(server.url, await install.addToken(admin.email))];
  expect(await database.query("select from pg_tables where schemaname = 'other'")).toHaveLength(0);

  const args = { path: "C:\\new\\table", text: "Grüße, 世界 100%_" };
  const review = await agent.create(call("write_file", args, { timeout_threshold: "1h" }));
  expectAbout(review.created_at, Date.now());
  expectAbout((await user.read(review)).deadline, Date.now() + 3_600_000);
  const replies = await Promise.all(Array.from({ length: 10 }, () => user.decide(review, "approve")));
  expect(replies.filter(({ status }) => status >= 500)).toEqual([]);
  expect(ok(await agent.resume(review)).tool_call.arguments).toEqual(args);
  const listed = ok(await user.get(`/reviews?q=write_file`)).items;
  expect(listed.map(({ id, created_at }) => [id, created_at])).toEqual([[review.id, review.created_at]]);

  const brief = await agent.create(call("ping", {}, { timeout_threshold: "1s" }));
  await until(async () => (await agent.read(brief)).status === "expired");

  const jobs = openJobPool(url, 1, { pooled });
  const { rows } = await jobs.query("select run_at from graphile_worker.add_job('sample')").finally(() => jobs.end());
  expectAbout(rows[0].run_at, Date.now());

  const { findings } = await install.runJson(["doctor"]);
  expect(findings.find(({ check }) => check === "isolation").status).toBe(pooled ? "warning" : "ok");
  await install.runJson(["backup", "sample.backup"]);
  await server.stop();
  expect(server.log).not.toContain('"failure"');
  await install.runJson(["restore", "sample.backup", "--replace"]);
  expect(await install.runJson(["audit", "verify"])).toMatchObject({ ok: true, faults: [] });
  await server.start();
  expect((await user.read(review)).created_at).toBe(review.created_at);
});

test("a search path without the schema public is set aside", async () => {
  const { install } = await installWith({ search_path: "other" }, false);
  expect((await install.addAgent()).key).toBeTruthy();
});

test.skipIf(!hasPooler)("behind PgBouncer, which would keep that path, the fix is named", async () => {
  const { install } = await installWith({ search_path: "other" }, true);
  for (const command of ["migrate", "doctor"]) {
    const { code, stdout, stderr } = await install.run([command]);
    expect([code, stdout + stderr]).toEqual([1, expect.stringContaining("holdshort SET search_path = public")]);
  }
});
