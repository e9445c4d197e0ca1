// Runs the built product as a child process, for tests and benchmarks alike. Build first: `npm run build`.
import { type SpawnOptionsWithoutStdio, spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { createDatabase } from "./create-database";

// Every runner starts in the project's folder, and a bundled copy of this file could not find it otherwise.
const BIN = resolve("bin/holdshort.js");

type Settings = Record<string, string | undefined>;
type Falsy = false | 0 | "" | null | undefined;

export interface LaunchOptions extends Omit<SpawnOptionsWithoutStdio, "env"> {
  env?: Settings;
  input?: string;
  bin?: string;
}

export interface Command {
  pid: number | undefined;
  stdout: string;
  stderr: string;
  running(): boolean;
  ended: Promise<{ code: number | null; stdout: string; stderr: string }>;
  signal(name: NodeJS.Signals): Command["ended"];
}

export type Install = Awaited<ReturnType<typeof createInstall>>;

export const unique = (prefix: string) => `${prefix}-${randomBytes(4).toString("hex")}`;

/** Polls until `probe` gives something truthy, and returns that. */
export async function until<Value>(
  probe: () => Value | Falsy | Promise<Value | Falsy>,
  what = "a condition",
  patience = 50_000,
): Promise<Value> {
  for (const end = Date.now() + patience; Date.now() < end; await sleep(25)) {
    const value = await probe();
    if (value) return value;
  }
  throw new Error(`Gave up waiting for ${what}`);
}

/**
 * A data folder and a database with nothing running on them yet. The database is made on TEST_DATABASE_URL, or is the
 * product's own if that is unset or `embedded` is asked for. `remove` ends every process that was started from it.
 */
export async function createInstall({ env = {} as Settings, embedded = !process.env.TEST_DATABASE_URL } = {}) {
  const folder = mkdtempSync(join(tmpdir(), "holdshort-test-"));
  const database = embedded ? undefined : await createDatabase();
  const inherited = Object.entries(process.env).filter(
    ([name]) => !/^(HOLDSHORT_|DATABASE_URL$|PORT$|FORCE_COLOR$)/.test(name),
  );
  const settings = {
    ...Object.fromEntries(inherited),
    HOLDSHORT_DATA_DIR: join(folder, "data"),
    HOLDSHORT_RATE_LIMIT: "100000",
    // Empty and not unset, or the checkout's own .env would apply.
    DATABASE_URL: database?.url ?? "",
    ...env,
  };
  const commands: Command[] = [];

  /** Starts a command and collects what it prints. Other options go to `spawn`. */
  function launch(args: string[], { env = {}, input = "", bin = BIN, ...options }: LaunchOptions = {}): Command {
    const environment = { ...settings, ...env } as Settings as NodeJS.ProcessEnv;
    const child = spawn(process.execPath, [bin, ...args], { cwd: folder, env: environment, ...options });
    const command: Command = {
      pid: child.pid,
      stdout: "",
      stderr: "",
      running: () => child.exitCode === null && child.signalCode === null,
      ended: once(child, "close").then(([code]) => ({ code, stdout: command.stdout, stderr: command.stderr })),
      signal(name) {
        child.kill(name);
        return command.ended;
      },
    };
    for (const name of ["stdout", "stderr"] as const)
      child[name].setEncoding("utf8").on("data", (text) => (command[name] += text));
    child.stdin.on("error", () => {}).end(input);
    commands.push(command);
    return command;
  }

  /** Runs a command to its end. */
  const run = (args: string[], options?: LaunchOptions) => launch(args, options).ended;

  /** Runs a command that must succeed, and returns its result. */
  async function runJson<Result>(args: string[], options?: LaunchOptions): Promise<Result> {
    const { code, stdout, stderr } = await run([...args, "--json"], options);
    if (code !== 0) throw new Error(`holdshort ${args.join(" ")} ended with ${code}: ${stderr}`);
    return JSON.parse(stdout);
  }

  /** Starts a server on a free port and waits until it is ready. Call it again for another replica. */
  async function serve({
    command = "start",
    port = 0,
    ...options
  }: LaunchOptions & { command?: string; port?: number } = {}) {
    const runs: Command[] = [];
    const latest = () => runs.at(-1) as Command;
    const server = {
      url: "",
      get pid() {
        return latest().pid;
      },
      /** All that it has printed, across restarts. */
      get log() {
        return runs.map(({ stdout, stderr }) => stdout + stderr).join("");
      },
      /** Starts it again, on the same port, after `stop` or `kill`. */
      async start() {
        const current = launch([command, "--port", server.url ? new URL(server.url).port : String(port)], options);
        runs.push(current);
        await until(() => current.stdout.includes("Ctrl-C") || !current.running(), "the server");
        if (!current.running()) throw new Error(`The server ended: ${(await current.ended).stderr}`);
        server.url = (/Listening on +(\S+)/.exec(current.stdout) ?? /ready at (\S+)/.exec(current.stdout))?.[1] ?? "";
      },
      stop: (signal: NodeJS.Signals = "SIGTERM") => latest().signal(signal),
      kill: () => server.stop("SIGKILL"),
    };
    await server.start();
    return server;
  }

  return {
    folder,
    settings,
    dataFolder: settings.HOLDSHORT_DATA_DIR,
    databaseUrl: database?.url,
    dropDatabase: database?.drop,
    launch,
    run,
    runJson,
    serve,
    addAgent: (name = unique("agent")) => runJson<{ name: string; key: string }>(["agent", "add", name]),
    async addUser(role: string, email = `${unique(role)}@example.com`) {
      const password = randomBytes(12).toString("hex");
      await runJson(["user", "add", email, "--role", role, "--password-stdin"], { input: password });
      return { email, role, password };
    },
    addToken: async (email: string) => (await runJson<{ token: string }>(["token", "add", email])).token,
    async remove() {
      const results = await Promise.all(commands.map((command) => command.signal("SIGTERM")));
      // A killed server leaves its PostgreSQL running, and the next command to use it stops it.
      if (embedded && results.some(({ code }) => code === null)) await run(["migrate"]);
      await database?.drop();
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
