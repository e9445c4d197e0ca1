import { spawn, spawnSync } from "node:child_process";
import { chownSync, existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { PACKAGE_ROOT } from "@/bin/package-root";
import { openSql } from "@/db/sql";
import { createInstall, until } from "@/test/server";
import { accountFor } from "./account";
import { joinCluster } from "./cluster";
import { findPostmaster } from "./postmaster";

/** The data folder is below a folder of mode 700, as it is in root's home. */
async function newInstall() {
  const install = await createInstall({ embedded: true });
  onTestFinished(install.remove);
  const cluster = join(install.dataFolder, "postgres");
  return { ...install, cluster, postmaster: () => findPostmaster(cluster) };
}

const isHealthy = async (server) => (await fetch(`${server.url}/api/health`)).ok;

test("the start after kill -9 adopts the cluster, and Ctrl-C then leaves nothing running", async () => {
  const install = await newInstall();
  const server = await install.serve({ detached: true });
  const { pid } = install.postmaster();
  const { key } = await install.addAgent();

  await server.kill();
  await server.start();
  expect(install.postmaster().pid).toBe(pid);
  expect((await fetch(`${server.url}/api/v1/reviews`, { headers: { authorization: `Bearer ${key}` } })).status).toBe(
    200,
  );

  // A terminal signals the whole process group, and npm passes the signal on once more.
  process.kill(-server.pid, "SIGINT");
  expect(await server.stop("SIGINT")).toMatchObject({ code: 0, stderr: "" });
  expect(existsSync(join(install.cluster, "postmaster.pid"))).toBe(false);
  expect(readFileSync(join(install.dataFolder, "postgres.log"), "utf8")).toMatch(/is shut down\n$/);
});

test("commands that race on a new data folder share one cluster, and the last one stops it", async () => {
  const install = await newInstall();
  await Promise.all(["first", "second", "third"].map((name) => install.addAgent(name)));
  expect(install.postmaster()).toBeUndefined();

  const again = await install.run(["agent", "add", "second", "--json"]);
  expect(again).toEqual({ code: 1, stdout: "", stderr: expect.stringMatching(/^holdshort: .*second exists.*\n$/) });
  expect(install.postmaster()).toBeUndefined();
});

test("a server keeps the cluster that another process started, and starts it again if it stops", async () => {
  const install = await newInstall();
  const other = await joinCluster(install.dataFolder);
  const server = await install.serve().finally(other.leave);
  expect(await isHealthy(server)).toBe(true);

  const { pid } = install.postmaster();
  process.kill(pid, "SIGQUIT");
  await until(async () => ![pid, undefined].includes(install.postmaster()?.pid) && isHealthy(server), "a new cluster");
  expect((await server.stop()).code).toBe(0);
  expect(install.postmaster()).toBeUndefined();
});

test("a pid file left by a crash is not believed, and the process that now has the pid is left alone", async () => {
  const install = await newInstall();
  const first = await joinCluster(install.dataFolder);
  const pidFile = join(install.cluster, "postmaster.pid");
  const left = readFileSync(pidFile, "utf8");
  await first.leave();

  const stranger = spawn("sleep", ["600"], { ...accountFor(install.cluster), cwd: "/" });
  onTestFinished(() => void stranger.kill());
  writeFileSync(pidFile, left.replace(/^\d+/, stranger.pid));
  const second = await joinCluster(install.dataFolder);
  onTestFinished(second.leave);
  expect(install.postmaster().pid).not.toBe(stranger.pid);
  expect([stranger.exitCode, stranger.signalCode]).toEqual([null, null]);

  const guesser = openSql(Object.assign(new URL(second.url), { password: "a-guess" }).href);
  await expect(guesser`select 1`.finally(() => guesser.end())).rejects.toMatchObject({ code: "28P01" });
});

test("a cluster of a version that is not installed is named, and left as it is", async () => {
  const install = await newInstall();
  await install.runJson(["migrate"]);
  writeFileSync(join(install.cluster, "PG_VERSION"), "99\n");
  expect(await install.run(["migrate"])).toMatchObject({ code: 1, stderr: expect.stringContaining("PostgreSQL 99") });
});

// Everyone but root runs all of the tests above as an ordinary user.
const ORDINARY = { uid: 65534, gid: 65534 };
const canActAsOrdinary =
  process.getuid() === 0 &&
  spawnSync(process.execPath, [join(PACKAGE_ROOT, "bin/supported-node.js")], ORDINARY).status === 0;

test.runIf(canActAsOrdinary)("an ordinary user runs it, from an install folder that they cannot write to", async () => {
  const install = await newInstall();
  chownSync(install.folder, ORDINARY.uid, ORDINARY.gid);
  const server = await install.serve(ORDINARY);
  expect((await fetch(`${server.url}/sign-in`)).status).toBe(200);
  expect(statSync(install.cluster).uid).toBe(ORDINARY.uid);
  expect(await server.stop()).toMatchObject({ code: 0, stderr: "" });
  expect(install.postmaster()).toBeUndefined();
});
