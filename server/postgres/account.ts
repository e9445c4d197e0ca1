import { spawn, spawnSync } from "node:child_process";
import { closeSync, existsSync, lchownSync, openSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { Failure } from "@/server/process/failure";

/** Whom PostgreSQL runs as. Empty for the current user. */
export type Account = { uid: number; gid: number } | { uid?: undefined; gid?: undefined };

/** PostgreSQL refuses to run as root, so root runs it as the cluster's owner or as an unprivileged account. */
export function accountFor(cluster: string): Account {
  if (process.getuid?.() !== 0) return {};
  const owner = statSync(cluster, { throwIfNoEntry: false });
  if (owner && owner.uid !== 0) return { uid: owner.uid, gid: owner.gid };
  for (const name of ["postgres", "nobody", "daemon"]) {
    const [uid, gid] = ["-u", "-g"].map((flag) => Number(spawnSync("id", [flag, name], { encoding: "utf8" }).stdout));
    if (uid && gid) return { uid, gid };
  }
  throw new Failure("PostgreSQL will not run as root, and there is no `nobody` account. Add one, or set DATABASE_URL.");
}

export function handOver(folder: string, { uid, gid }: Account): void {
  if (uid === undefined || statSync(folder).uid === uid) return;
  for (const path of readdirSync(folder, { recursive: true, encoding: "utf8" }))
    lchownSync(join(folder, path), uid, gid);
  lchownSync(folder, uid, gid);
}

/**
 * Starts a PostgreSQL program on `folder`, in a process group of its own so that Ctrl-C reaches only Holdshort.
 * Another account may not be able to walk down to the folder (from /root, say), so on Linux it is given the folder
 * already open. `args` gets the path by which the program can reach it.
 */
export function spawnOn(
  folder: string,
  account: Account,
  program: string,
  args: (path: string) => string[],
  log: string,
) {
  const output = openSync(log, "a", 0o600);
  const opened = account.uid !== undefined && existsSync("/proc/self/fd") ? [openSync(folder, "r")] : [];
  try {
    return spawn(program, args(opened.length > 0 ? "/proc/self/fd/3" : folder), {
      ...account,
      cwd: "/",
      detached: true,
      env: { NODE_ENV: "production", PATH: process.env.PATH, LC_ALL: "C" },
      stdio: ["ignore", output, output, ...opened],
    });
  } finally {
    for (const descriptor of [output, ...opened]) closeSync(descriptor);
  }
}
