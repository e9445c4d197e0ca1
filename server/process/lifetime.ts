import { describeFailure, Failure } from "./failure";

type Step = () => unknown;

export interface Lifetime {
  /** Adds a step to run at the end. Steps run last first, so that nothing outlives what it depends on. */
  defer(step: Step): void;
  /** Aborted by Ctrl-C, SIGTERM or a closed terminal. */
  stopping: AbortSignal;
}

/** Runs a command's work, then undoes what it set up, whether it finished, failed or was asked to stop. */
export async function withLifetime<Result>(work: (lifetime: Lifetime) => Promise<Result>): Promise<Result> {
  const steps: Step[] = [];
  const stop = new AbortController();
  // A repeated signal changes nothing: under npm, one Ctrl-C arrives twice.
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(signal, () => stop.abort());
  try {
    return await work({ defer: (step) => steps.push(step), stopping: stop.signal });
  } catch (error) {
    throw stop.signal.aborted ? new Failure("Interrupted.") : error;
  } finally {
    for (const step of steps.reverse()) {
      try {
        await step();
      } catch (error) {
        console.error(`holdshort: ${describeFailure(error)}`);
        process.exitCode = 1;
      }
    }
  }
}

export const untilAborted = (signal: AbortSignal): Promise<unknown> =>
  signal.aborted ? Promise.resolve() : new Promise((resolve) => signal.addEventListener("abort", resolve));
