import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { openSql } from "@/db/sql";
import { findWriteFault } from "@/lib/install/write-fault";
import { apiClient, call, refusal } from "@/test/client";
import { administer, createDatabase } from "@/test/create-database";
import { newInstall } from "@/test/install";
import { until } from "@/test/server";

const health = (server) => fetch(`${server.url}/api/health`).then((reply) => reply.json());
const untilReady = (server) => until(async () => (await health(server)).status === "ok", "readiness");

async function expectFault(install, server, detail) {
  await until(async () => (await health(server)).detail === detail, detail);
  expect((await fetch(`${server.url}/api/health`)).status).toBe(503);
  expect((await fetch(`${server.url}/api/health/live`)).status).toBe(200);
  const { code, stdout } = await install.run(["doctor", "--json"]);
  expect(code).toBe(1);
  expect(JSON.parse(stdout).findings.at(-1)).toMatchObject({ check: "database", status: "problem", detail });
}

test("readiness and doctor fail while the disk takes no new data, and pass once it does", async () => {
  const install = await newInstall({ embedded: true });
  const server = await install.serve();
  await untilReady(server);
  // No test may fill a disk. A file in the place of this folder makes PostgreSQL's write fail at the same point.
  const obstacle = join(install.dataFolder, "postgres/base/pgsql_tmp");
  rmSync(obstacle, { recursive: true });
  writeFileSync(obstacle, "");
  await expectFault(install, server, "The database cannot write to its disk.");

  rmSync(obstacle);
  await untilReady(server);
  expect((await install.run(["doctor"])).code).toBe(0);
  expect(server.log.match(/database\.(un)?writable/g)).toEqual(["database.unwritable", "database.writable"]);
});

test("a read-only database fails both, and the server recovers although its connections stay read-only", async () => {
  const install = await newInstall();
  const server = await install.serve();
  const agent = apiClient(server.url, (await install.addAgent()).key);
  const name = new URL(install.databaseUrl).pathname.slice(1);
  await administer(
    `alter database ${name} set default_transaction_read_only = on`,
    `select pg_terminate_backend(pid) from pg_stat_activity where datname = '${name}'`,
  );
  await expectFault(install, server, "The database is read-only.");
  expect(refusal(await agent.post(call("ping", {})))).toBe("503 unavailable");

  await administer(`alter database ${name} reset default_transaction_read_only`);
  await untilReady(server);
  await Promise.all(Array.from({ length: 20 }, (_, id) => agent.create(call("ping", { id }))));
});

test("the probe writes no row, and a limit on temporary files is not taken for a fault", async () => {
  const { url, drop } = await createDatabase();
  const sql = openSql(url);
  onTestFinished(() => sql.end().finally(drop));
  const inOneTransaction = (probe) => Object.assign((...query) => probe(...query), { begin: (work) => work(probe) });
  await sql.begin(async (probe) => {
    expect(await findWriteFault(inOneTransaction(probe))).toBeNull();
    expect(await probe`select pg_current_xact_id_if_assigned() as id`).toEqual([{ id: null }]);
  });
  await sql`set temp_file_limit = 0`;
  expect(await findWriteFault(sql)).toBeNull();
});
