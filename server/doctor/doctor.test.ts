import { existsSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { openSql } from "@/db/sql";
import { startDatabaseProxy } from "@/test/database-proxy";
import { newInstall } from "@/test/install";
import { startReceiver } from "@/test/notifications";
import { checkNotify } from "./database";
import { checkAddress, checkServer } from "./machine";

async function examine(install, env) {
  const { code, stdout, stderr } = await install.run(["doctor", "--json"], { env });
  expect(stdout + stderr).not.toContain("sample-password");
  const { ok, findings } = JSON.parse(stdout);
  expect(code).toBe(ok ? 0 : 1);
  const named = (status) => findings.filter((finding) => finding.status === status).map(({ check }) => check);
  return { ...Object.fromEntries(findings.map((finding) => [finding.check, finding])), problems: named("problem") };
}

test("it creates nothing where there is no install, and names a bad setting", async () => {
  const install = await newInstall({ embedded: true });
  const [fresh, bad] = await Promise.all([examine(install), install.run(["doctor"], { env: { PORT: "eighty" } })]);
  expect(fresh).toMatchObject({ problems: [], data_folder: { status: "warning" }, database: { status: "warning" } });
  expect(existsSync(install.dataFolder)).toBe(false);
  expect(bad).toMatchObject({ code: 1, stdout: expect.stringMatching(/problem +settings +PORT must be .*\n +Fix: /) });
});

test("it migrates nothing, passes a sound database, and names each fault of a broken one", async () => {
  const install = await newInstall();
  const sql = openSql(install.databaseUrl);
  onTestFinished(() => sql.end());
  const name = new URL(install.databaseUrl).pathname.slice(1);
  expect((await examine(install)).migrations.status).toBe("warning");
  expect(await sql`select from pg_tables where schemaname in ('public', 'drizzle')`).toHaveLength(0);

  await install.addAgent();
  const sound = await examine(install);
  for (const check of ["notices", "migrations", "secret", "audit_guard", "sealing", "deadlines"])
    expect(sound[check]).toMatchObject({ status: "ok" });

  await sql`alter table audit disable trigger audit_is_append_only`;
  await sql.unsafe(`alter database ${name} set synchronous_commit = off`);
  await sql`
    insert into audit (at, action, actor_type, actor_name, data)
    values (now() - interval '1 hour', 'sample', 'system', 'system', '{}')`;
  const ready = await startReceiver({ body: { status: "ok" } });
  const broken = await examine(install, { HOLDSHORT_SECRET: "sample-password".repeat(3), HOLDSHORT_URL: ready.url });
  expect(broken.problems).toEqual(["durability", "secret", "audit_guard", "sealing"]);
  expect(broken.durability.detail).toContain("synchronous_commit");
  expect(broken.audit_guard.fix).toContain("ENABLE ALWAYS TRIGGER audit_is_append_only");
});

test("a database that cannot be reached is told apart from one that is not there", async () => {
  const install = await newInstall();
  const proxy = await startDatabaseProxy(install.databaseUrl);
  proxy.cut();
  const [refused, missing] = await Promise.all([
    examine(install, { DATABASE_URL: Object.assign(new URL(proxy.url), { password: "sample-password" }).href }),
    examine(install, { DATABASE_URL: Object.assign(new URL(install.databaseUrl), { pathname: "/no_such" }).href }),
  ]);
  expect(refused.database).toMatchObject({ status: "problem", fix: expect.stringContaining("Start PostgreSQL") });
  expect(missing.database).toMatchObject({ status: "problem", fix: expect.stringContaining("Create the database") });
});

test("it says what stands at the public address, and why a pooler is slower", async () => {
  const receiver = await startReceiver();
  receiver.script({ status: 503, body: { code: "unavailable", detail: "The database does not answer." } }, 502);
  expect((await checkServer({ publicUrl: receiver.url })).detail).toContain("The database does not answer.");
  expect((await checkServer({ publicUrl: receiver.url })).detail).toContain("answers 502");
  expect(checkAddress({ publicUrl: "http://holdshort.example.com" }).status).toBe("warning");
  expect(checkNotify(false, true)).toMatchObject({ status: "warning", detail: expect.stringContaining("PgBouncer") });
});
