import { spawnSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { toCamelCase } from "drizzle-orm/casing";
import { openSql } from "@/db/sql";
import { createCluster, SUPERUSER } from "@/server/postgres/create";
import { findPostmaster, startPostmaster, stopPostmaster } from "@/server/postgres/postmaster";
import type { Lifetime } from "@/server/process/lifetime";
import { until } from "@/test/server";

export type Database = Awaited<ReturnType<typeof startDatabase>>;

function childrenOf(pid: number): number[] {
  const listed = (text: string) => text.split(/\s+/).filter(Boolean).map(Number);
  if (process.platform === "linux") return listed(readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8"));
  return listed(spawnSync("pgrep", ["-P", String(pid)], { encoding: "utf8" }).stdout);
}

/** A PostgreSQL of the run's own, as durable as it comes: `fsync` and `synchronous_commit` are on. */
export async function startDatabase(lifetime: Lifetime, folder: string, port: number) {
  const [cluster, log] = [join(folder, "postgres"), join(folder, "postgres.log")];
  const password = randomBytes(16).toString("hex");
  await createCluster(cluster, password, log);
  lifetime.defer(() => stopPostmaster(cluster));

  let postmaster = startPostmaster(cluster, port, log);
  const ready = () =>
    until(() => {
      // It will not start until the last process of the one that crashed has let go of their shared memory.
      if (postmaster.exitCode !== null) postmaster = startPostmaster(cluster, port, log);
      const running = findPostmaster(cluster);
      return running?.pid === postmaster.pid && running?.ready;
    }, "PostgreSQL");
  await ready();

  const urlOf = (port: number, name = "holdshort") => `postgres://${SUPERUSER}:${password}@127.0.0.1:${port}/${name}`;
  /** On a connection of its own, which no earlier crash has broken. */
  async function query<Row extends object>(text: string, name?: string): Promise<Row[]> {
    const client = openSql(urlOf(port, name));
    const rows = await client.unsafe(text).finally(() => client.end());
    return rows.map(
      (row) => Object.fromEntries(Object.entries(row).map(([key, value]) => [toCamelCase(key), value])) as Row,
    );
  }
  await query("create database holdshort", "postgres");

  return {
    port,
    password,
    urlOf,
    query,
    /** Kills every one of its processes, with no chance to write anything. */
    async kill() {
      const pid = postmaster.pid as number;
      postmaster.ref();
      postmaster.kill("SIGSTOP");
      // Stopped, it neither starts a child nor reaps one, so these ids stay theirs.
      for (const child of childrenOf(pid)) process.kill(child, "SIGKILL");
      postmaster.kill("SIGKILL");
      await once(postmaster, "exit");
    },
    async start() {
      postmaster = startPostmaster(cluster, port, log);
      await ready();
    },
    log: () => readFileSync(log, "utf8"),
  };
}
