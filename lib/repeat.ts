import { logFailure } from "@/lib/log-failure";

/** Runs `work` now and again `ms` after each run ends. A failure is logged, once until it recovers. Returns the stop. */
export function repeat(name: string, ms: number, work: () => Promise<void>): () => Promise<void> {
  let timer: NodeJS.Timeout | undefined;
  let stopped = false;
  let failing = false;
  let running = run();

  async function run(): Promise<void> {
    try {
      await work();
      failing = false;
    } catch (error) {
      if (!failing) logFailure(name, error);
      failing = true;
    }
    if (stopped) return;
    timer = setTimeout(() => {
      running = run();
    }, ms);
  }

  return async () => {
    stopped = true;
    clearTimeout(timer);
    await running;
  };
}
