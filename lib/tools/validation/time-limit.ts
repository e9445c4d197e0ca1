import { createContext, Script } from "node:vm";
import { processState } from "@/lib/base/runtime";

const MAX_ATTEMPTS = 6;
/** The timer and the processor's clock never agree exactly. */
const NEARLY = 0.8;

/** The processor time that this process has used. Unlike the time of day, it stands still while others have the host. */
export function processorMs(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

export const isTimeout = (error: unknown): boolean =>
  (error as { code?: string } | null)?.code === "ERR_SCRIPT_EXECUTION_TIMEOUT";

/** `vm` is here for its timer alone: it isolates nothing. */
function withTimer<Result>(timeout: number, work: () => Result): Result {
  const { script, context } = processState("tools.timer", () => ({
    script: new Script("work()"),
    context: createContext({}),
  }));
  context.work = work;
  try {
    return script.runInContext(context, { timeout });
  } finally {
    context.work = undefined;
  }
}

/**
 * Runs synchronous work, and throws if it uses up `limitMs` of processor time. The timer goes by the time of day, so
 * work that it stops on a busy host starts again with a longer one. `onStop` discards what the work left half done.
 */
export function withTimeLimit<Result>(limitMs: number, work: () => Result, onStop?: () => void): Result {
  const start = processorMs();
  for (let attempt = 0; ; attempt++) {
    try {
      return withTimer(limitMs * 2 ** attempt, work);
    } catch (error) {
      if (!isTimeout(error)) throw error;
      onStop?.();
      if (processorMs() - start >= limitMs * NEARLY || attempt + 1 === MAX_ATTEMPTS) throw error;
    }
  }
}
