import { type ChildProcess, fork } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll } from "vitest";

export const NO_TRACING = {
  LANGSMITH_TRACING: "false",
  LANGSMITH_TRACING_V2: "false",
  LANGCHAIN_TRACING: "false",
  LANGCHAIN_TRACING_V2: "false",
  OPENAI_AGENTS_DISABLE_TRACING: "1",
};

/** Gives a suite one process of agent.mjs. */
export function withAgent(name, world) {
  let child: ChildProcess;
  let folder: string;
  const start = () => {
    const env = { ...process.env, ...NO_TRACING, ...world.env };
    child = fork(new URL("agent.mjs", import.meta.url), [name, folder], { env, execArgv: [] }).setMaxListeners(0);
  };
  const kill = () => child.kill("SIGKILL") && once(child, "exit");
  beforeAll(() => {
    folder = mkdtempSync(join(tmpdir(), "holdshort-agent-"));
    start();
  });
  afterAll(async () => {
    await kill();
    rmSync(folder, { recursive: true });
  });
  return {
    /** `turns` has the arguments of each turn's calls. Gives `{ told }`, `{ suspended }`, `{ error }` or `{ exited }`. */
    run(runId, turns, more = {}) {
      child.send({ runId, turns, ...more });
      return new Promise((resolve) => {
        const exited = () => resolve({ exited: true });
        child.once("exit", exited).on("message", function heard(reply) {
          if (reply.runId !== runId) return;
          child.off("message", heard).off("exit", exited);
          resolve(reply);
        });
      });
    },
    abort: (runId) => child.send({ runId, abort: true }),
    /** Changes what the run's preconditions read. */
    changeAccount: (runId) => writeFileSync(join(folder, `${runId}.changed`), ""),
    async restart() {
      await kill();
      start();
    },
    /** What the tool really did, smallest amount first. */
    ledger(runId) {
      const file = join(folder, `${runId}.ledger`);
      const lines = existsSync(file) ? readFileSync(file, "utf8").trim().split("\n") : [];
      return lines.map((line) => JSON.parse(line)).sort((one, other) => one.amount - other.amount);
    },
  };
}
