import { setMaxListeners } from "node:events";
import { logFailure } from "./log-failure";

/**
 * Runs `work` now and again `ms` after each run ends. A failure is logged, once until it recovers. Returns the stop,
 * which waits for the run under way, so work that can be long must heed `stopping`.
 */
export function repeat(
  name: string,
  ms: number,
  work: (stopping: AbortSignal) => Promise<unknown>,
): () => Promise<void> {
  let timer: NodeJS.Timeout | undefined;
  const stop = new AbortController();
  // Any number of tasks may listen for it.
  setMaxListeners(0, stop.signal);
  let failing = false;
  let running = run();

  async function run(): Promise<void> {
    try {
      await work(stop.signal);
      failing = false;
    } catch (error) {
      if (!failing) logFailure(name, error);
      failing = true;
    }
    if (stop.signal.aborted) return;
    timer = setTimeout(() => {
      running = run();
    }, ms);
  }

  return async () => {
    stop.abort();
    clearTimeout(timer);
    await running;
  };
}
