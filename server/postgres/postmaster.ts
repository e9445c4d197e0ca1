import { type ChildProcess, spawnSync } from "node:child_process";
import { existsSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { codeOf, Failure } from "@/server/process/failure";
import { accountFor, handOver, spawnOn } from "./account";
import { findPrograms } from "./programs";

/** PostgreSQL's main process. */
export interface Postmaster {
  pid: number;
  port: number;
  ready: boolean;
}

const STOP_PATIENCE_MS = 60_000;

const pidFile = (cluster: string) => join(cluster, "postmaster.pid");

/** Goes on the command line, to tell this cluster's process from any other, even that of a copy of the folder. */
const marker = (cluster: string) => `cluster_name=holdshort-${statSync(cluster, { bigint: true }).ino}-db`;

function readIfPresent(file: string): string | undefined {
  try {
    return readFileSync(file, "utf8");
  } catch (error) {
    if (codeOf(error) === "ENOENT" || codeOf(error) === "ESRCH") return undefined;
    throw error;
  }
}

/** Undefined if there is no such process. */
function commandLine(pid: number): string | undefined {
  if (existsSync("/proc/self")) return readIfPresent(`/proc/${pid}/cmdline`);
  return spawnSync("ps", ["-ww", "-o", "command=", "-p", String(pid)], { encoding: "utf8" }).stdout || undefined;
}

/** The cluster's running postmaster, whoever started it. A pid file alone proves nothing: pids are reused. */
export function findPostmaster(cluster: string): Postmaster | undefined {
  const text = readIfPresent(pidFile(cluster));
  const [pid, , , port, , , , status] = text?.split("\n") ?? [];
  const command = Number(pid) > 0 ? commandLine(Number(pid)) : undefined;
  if (command === undefined) return undefined;
  const startedByHand = command.replaceAll("\0", " ").includes(`postgres -D ${cluster}`);
  if (command.includes(marker(cluster)) || startedByHand)
    return { pid: Number(pid), port: Number(port), ready: status?.trim() === "ready" };
  // PostgreSQL clears the file of a dead process by itself, but would take this stranger for a running server.
  if (readIfPresent(pidFile(cluster)) === text) rmSync(pidFile(cluster), { force: true });
  return undefined;
}

export function startPostmaster(cluster: string, port: number, log: string): ChildProcess {
  const account = accountFor(cluster);
  const programs = findPrograms(account, Number(readFileSync(join(cluster, "PG_VERSION"), "utf8")));
  handOver(cluster, account);
  const settings = [
    marker(cluster),
    `port=${port}`,
    "listen_addresses=127.0.0.1",
    "unix_socket_directories=",
    "log_checkpoints=off",
    // The detail of an error can quote a whole row, secrets included.
    "log_error_verbosity=terse",
  ];
  const args = (path: string) => ["-D", path, ...settings.flatMap((setting) => ["-c", setting])];
  const child = spawnOn(cluster, account, join(programs, "postgres"), args, log);
  child.unref();
  return child;
}

export async function stopPostmaster(cluster: string): Promise<void> {
  const running = findPostmaster(cluster);
  if (!running) return;
  const command = commandLine(running.pid);
  // To PostgreSQL this means: end the sessions, write a checkpoint and exit.
  process.kill(running.pid, "SIGINT");
  for (const end = Date.now() + STOP_PATIENCE_MS; Date.now() < end; await sleep(20))
    if (commandLine(running.pid) !== command) return;
  throw new Failure(`The embedded PostgreSQL (process ${running.pid}) is still shutting down.`);
}
