import { createContext, Script } from "node:vm";
import { bound } from "@/lib/access/bounds";
import { processState } from "@/lib/runtime";

/** Runs synchronous work, and throws if it runs past the limit. `vm` is here for its timer alone: it isolates nothing. */
export function withTimeLimit<Result>(work: () => Result): Result {
  const { script, context } = processState("tools.timer", () => ({
    script: new Script("work()"),
    context: createContext({}),
  }));
  context.work = work;
  try {
    return script.runInContext(context, { timeout: bound("schemaMs") });
  } finally {
    context.work = undefined;
  }
}

export const isTimeout = (error: unknown): boolean =>
  (error as { code?: string } | null)?.code === "ERR_SCRIPT_EXECUTION_TIMEOUT";
