// Runs nginx and PgBouncer on the example files in deploy/, with only their ports and paths changed.
import type { ChildProcess } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { connect } from "node:net";
import { join } from "node:path";
import { accountFor, handOver, spawnOn } from "@/server/postgres/account";
import { SUPERUSER } from "@/server/postgres/create";
import { lastComplaint } from "@/server/postgres/log";
import { Failure } from "@/server/process/failure";
import type { Lifetime } from "@/server/process/lifetime";
import { until } from "@/test/server";
import type { Database } from "./database";

interface Program {
  name: string;
  port: number;
  /** These two get the path by which the program reaches its folder. */
  files(path: string): Record<string, string>;
  args(path: string): string[];
}

function example(name: string, changes: Record<string, string>): string {
  return Object.entries(changes).reduce(
    (text, [from, to]) => {
      if (!text.includes(from)) throw new Failure(`deploy/${name} no longer has "${from}".`);
      return text.replace(from, to);
    },
    readFileSync(join("deploy", name), "utf8"),
  );
}

async function isListening(port: number): Promise<boolean> {
  const socket = connect(port, "127.0.0.1");
  return once(socket, "connect")
    .then(() => true)
    .catch(() => false)
    .finally(() => socket.destroy());
}

/** PgBouncer refuses to run as root, so both run under the account that PostgreSQL would. */
async function startProgram(lifetime: Lifetime, parent: string, { name, port, files, args }: Program) {
  const [folder, log] = [join(parent, name), join(parent, `${name}.log`)];
  mkdirSync(folder);
  const account = accountFor(folder);
  handOver(folder, account);
  const prepare = (path: string) => {
    for (const [file, text] of Object.entries(files(path))) writeFileSync(join(folder, file), text);
    return args(path);
  };

  let child: ChildProcess;
  const hasEnded = () => child.exitCode !== null || child.signalCode !== null;
  async function start() {
    child = spawnOn(folder, account, name, prepare, log);
    await until(() => hasEnded() || isListening(port), name);
    if (hasEnded()) throw new Failure(`${name} did not start: ${lastComplaint(log)}.`);
  }
  async function stop(signal: NodeJS.Signals) {
    if (!hasEnded() && child.kill(signal)) await once(child, "exit");
  }
  lifetime.defer(() => stop("SIGTERM"));
  await start();
  return { start, kill: () => stop("SIGKILL"), log: () => readFileSync(log, "utf8") };
}

export const startPgBouncer = (lifetime: Lifetime, folder: string, port: number, database: Database) =>
  startProgram(lifetime, folder, {
    name: "pgbouncer",
    port,
    files: (path) => ({
      "userlist.txt": `"${SUPERUSER}" "${database.password}"\n`,
      "pgbouncer.ini": example("pgbouncer.ini", {
        "port=5432": `port=${database.port}`,
        "listen_port = 6432": `listen_port = ${port}`,
        "/etc/pgbouncer/userlist.txt": `${path}/userlist.txt`,
      }),
    }),
    args: (path) => [`${path}/pgbouncer.ini`],
  });

/** Stands for the machine's own nginx.conf, which includes the example. */
const MAIN_FILE = `
daemon off;
pid nginx.pid;
error_log stderr;
events {}
http {
  access_log off;
  ${["client_body", "proxy", "fastcgi", "uwsgi", "scgi"].map((use) => `${use}_temp_path ${use};`).join(" ")}
  include holdshort.conf;
}`;

export const startNginx = (lifetime: Lifetime, folder: string, port: number, [first, second]: string[]) =>
  startProgram(lifetime, folder, {
    name: "nginx",
    port,
    files: () => ({
      "nginx.conf": MAIN_FILE,
      "holdshort.conf": example("nginx.conf", {
        "listen 80;": `listen 127.0.0.1:${port};`,
        "127.0.0.1:3001 ": `${first} `,
        "127.0.0.1:3002 ": `${second} `,
      }),
    }),
    args: (path) => ["-p", `${path}/`, "-c", "nginx.conf"],
  });
