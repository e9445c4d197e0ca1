// Runs the built product as a child process, for Vitest and Playwright alike. Build first: `npm run build`.
import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import postgres from "postgres";

const BIN = join(import.meta.dirname, "../bin/holdshort.js");

export const unique = (prefix) => `${prefix}-${randomBytes(4).toString("hex")}`;

/** Polls until `probe` gives something truthy, and returns that. */
export async function until(probe, what = "a condition", patience = 50_000) {
  for (const end = Date.now() + patience; Date.now() < end; await sleep(25)) {
    const value = await probe();
    if (value) return value;
  }
  throw new Error(`Gave up waiting for ${what}`);
}

async function createDatabase(serverUrl) {
  const name = `test_${randomBytes(8).toString("hex")}`;
  const execute = (statement) => {
    const client = postgres(serverUrl, { max: 1, onnotice: () => {} });
    return client.unsafe(statement).finally(() => client.end());
  };
  await execute(`create database ${name}`);
  const url = Object.assign(new URL(serverUrl), { pathname: `/${name}` }).href;
  return { url, drop: () => execute(`drop database if exists ${name} with (force)`) };
}

/**
 * A data folder and a database with nothing running on them yet. The database is made on TEST_DATABASE_URL, or is the
 * product's own if that is unset or `embedded` is asked for. `remove` ends every process that was started from it.
 */
export async function createInstall({ env = {}, embedded = !process.env.TEST_DATABASE_URL } = {}) {
  const folder = mkdtempSync(join(tmpdir(), "holdshort-test-"));
  const database = embedded ? undefined : await createDatabase(process.env.TEST_DATABASE_URL);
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
  const commands = [];

  /** Starts a command and collects what it prints. Other options go to `spawn`. */
  function launch(args, { env = {}, input = "", bin = BIN, ...options } = {}) {
    const child = spawn(process.execPath, [bin, ...args], { cwd: folder, env: { ...settings, ...env }, ...options });
    const command = {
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
    for (const name of ["stdout", "stderr"])
      child[name].setEncoding("utf8").on("data", (text) => (command[name] += text));
    child.stdin.on("error", () => {}).end(input);
    commands.push(command);
    return command;
  }

  /** Runs a command to its end: `{ code, stdout, stderr }`. */
  const run = (args, options) => launch(args, options).ended;

  /** Runs a command that must succeed, and returns its result. */
  async function runJson(args, options) {
    const { code, stdout, stderr } = await run([...args, "--json"], options);
    if (code !== 0) throw new Error(`holdshort ${args.join(" ")} ended with ${code}: ${stderr}`);
    return JSON.parse(stdout);
  }

  /** Starts a server on a free port and waits until it is ready. Call it again for another replica. */
  async function serve({ command = "start", port = 0, ...options } = {}) {
    const runs = [];
    const server = {
      url: "",
      get pid() {
        return runs.at(-1).pid;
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
        server.url = (/Listening on +(\S+)/.exec(current.stdout) ?? /ready at (\S+)/.exec(current.stdout))[1];
      },
      stop: (signal = "SIGTERM") => runs.at(-1).signal(signal),
      kill: () => server.stop("SIGKILL"),
    };
    await server.start();
    return server;
  }

  return {
    folder,
    dataFolder: settings.HOLDSHORT_DATA_DIR,
    databaseUrl: database?.url,
    dropDatabase: database?.drop,
    launch,
    run,
    runJson,
    serve,
    /** `{ name, key }` */
    addAgent: (name = unique("agent")) => runJson(["agent", "add", name]),
    /** `{ email, role, password }` */
    async addUser(role, email = `${unique(role)}@example.com`) {
      const password = randomBytes(12).toString("hex");
      await runJson(["user", "add", email, "--role", role, "--password-stdin"], { input: password });
      return { email, role, password };
    },
    addToken: async (email) => (await runJson(["token", "add", email])).token,
    async remove() {
      const results = await Promise.all(commands.map((command) => command.signal("SIGTERM")));
      // A killed server leaves its PostgreSQL running, and the next command to use it stops it.
      if (embedded && results.some(({ code }) => code === null)) await run(["migrate"]);
      await database?.drop();
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
