import type { ChildProcess } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { openSql, type Sql } from "@/db/sql";
import { keptSecret, readNote, requireSecret, writeNote } from "@/server/process/data-folder";
import { codeOf, Failure, reasonOf } from "@/server/process/failure";
import { createCluster, SUPERUSER } from "./create";
import { lastComplaint } from "./log";
import { findPostmaster, startPostmaster, stopPostmaster } from "./postmaster";

/**
 * Every process that uses the cluster holds this lock in shared mode, and the last one out stops the cluster.
 * PostgreSQL drops the share of a process that was killed, so there is no lock file to go stale.
 */
const IN_USE_LOCK = 0x7573_6564;
/** Recovery after a crash can take this long. */
const START_PATIENCE_MS = 300_000;
const MAX_STARTS = 4;
const WRONG_PASSWORD = "28P01";

export interface Cluster {
  url: string;
  /** Stops PostgreSQL, unless another process is using it. */
  leave(): Promise<void>;
}

const isRunning = (child?: ChildProcess) => child?.exitCode === null && child.signalCode === null;

/** `preferred` if it is free, else any free port. */
export async function freePort(preferred: number): Promise<number> {
  const probe = createServer().listen(preferred, "127.0.0.1");
  try {
    await once(probe, "listening");
  } catch (error) {
    if (preferred === 0) throw error;
    return freePort(0);
  }
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  return port;
}

async function takeShare(url: string, onLost: () => void): Promise<Sql> {
  let held = false;
  const client = openSql(url, { onClose: () => held && onLost() });
  try {
    await client`select pg_advisory_lock_shared(${IN_USE_LOCK})`;
    held = true;
    return client;
  } catch (error) {
    await client.end({ timeout: 0 });
    throw error;
  }
}

/** Waits until the cluster is up, starting it if need be. Other processes may be starting or stopping it meanwhile. */
async function enter(folder: string, cancelled: () => boolean, onLost: () => void) {
  const [cluster, log] = [join(folder, "postgres"), join(folder, "postgres.log")];
  const exists = existsSync(join(cluster, "PG_VERSION"));
  const password = (exists ? requireSecret : keptSecret)(folder, "postgres-password");
  if (!exists) await createCluster(cluster, password, log);

  let child: ChildProcess | undefined;
  let starts = 0;
  for (const end = Date.now() + START_PATIENCE_MS; Date.now() < end && !cancelled(); await sleep(25)) {
    const running = findPostmaster(cluster);
    if (running?.ready) {
      const url = `postgres://${SUPERUSER}:${password}@127.0.0.1:${running.port}/postgres?sslmode=disable`;
      try {
        const share = await takeShare(url, onLost);
        writeNote(folder, "postgres-port", String(running.port));
        return { url, share };
      } catch (error) {
        if (codeOf(error) !== WRONG_PASSWORD) continue;
        if (child?.pid === running.pid) await stopPostmaster(cluster);
        throw new Failure(
          `The embedded database refuses the password in ${folder}/postgres-password. Restore that file.`,
        );
      }
    }
    if (running || isRunning(child)) continue;
    if (starts === MAX_STARTS) break;
    await sleep(starts++ * 250);
    // The last port is preferred, so that a server which outlived its database finds it again.
    child = startPostmaster(cluster, await freePort(Number(readNote(folder, "postgres-port")) || 0), log);
    await once(child, "spawn");
  }
  if (isRunning(child)) child?.kill("SIGINT");
  throw new Failure(`The embedded PostgreSQL did not start: ${lastComplaint(log)}. See ${log}.`);
}

/** Starts the private cluster in a data folder, or joins it if it is running, and keeps it up until `leave`. */
export async function joinCluster(folder: string, stopping?: AbortSignal): Promise<Cluster> {
  let leaving = false;
  let restarting: Promise<void> | undefined;

  async function restart(): Promise<void> {
    await current.share.end({ timeout: 0 });
    while (!leaving) {
      try {
        current = await enter(folder, () => leaving, onLost);
        return;
      } catch (error) {
        if (!leaving) console.error(`holdshort: ${reasonOf(error)}.`);
        await sleep(1000);
      }
    }
  }
  function onLost(): void {
    if (leaving) return;
    restarting ??= restart().finally(() => {
      restarting = undefined;
    });
  }

  let current = await enter(folder, () => stopping?.aborted ?? false, onLost).catch((error) => {
    throw error instanceof Failure ? error : new Failure(`Cannot run PostgreSQL in ${folder}: ${reasonOf(error)}.`);
  });
  return {
    url: current.url,
    async leave() {
      leaving = true;
      await restarting;
      // The share goes first, or two processes that leave together would each see the other and neither would stop it.
      const last = await current.share`select pg_advisory_unlock_all()`
        .then(() => current.share`select pg_try_advisory_lock(${IN_USE_LOCK}) as alone`)
        .then(
          ([row]) => row?.alone,
          () => true,
        );
      try {
        if (last) await stopPostmaster(join(folder, "postgres"));
      } finally {
        await current.share.end({ timeout: 0 });
      }
    },
  };
}
