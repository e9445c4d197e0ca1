import { type ChildProcess, fork } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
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
export function withAgent(framework, world) {
  let child: ChildProcess;
  let folder: string;
  const start = () => {
    const env = { ...process.env, ...NO_TRACING, ...world.env };
    child = fork(new URL("agent.mjs", import.meta.url), [framework, folder], { env, execArgv: [] });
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
    /** `turns` has the arguments of each turn's calls. Gives `{ told }`, `{ error }` or `{ exited }`. */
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
    async restart() {
      await kill();
      start();
    },
    /** What the tool really did. */
    ledger(runId) {
      const file = join(folder, `${runId}.ledger`);
      return existsSync(file) ? readFileSync(file, "utf8").trim().split("\n").sort() : [];
    },
  };
}
