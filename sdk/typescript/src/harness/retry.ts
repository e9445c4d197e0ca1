import { setTimeout as sleep } from "node:timers/promises";
import { defaultClient } from "../client.js";
import { messageOf, NotRunError } from "../errors.js";
import type { RawToolFailure } from "../handoff-types.js";
import { HandedOffError, type HandoffOptions } from "./handed-off.js";

export interface RetryOptions extends HandoffOptions {
  /** 3 if left out. */
  attempts?: number;
  /** Before the second attempt, and doubled for each later one. One second if left out. */
  pauseMs?: number;
  /** False hands off at once, as for a refused credential. */
  isPassing?(error: unknown): boolean;
  /** What else the operator needs, read at the moment of the handoff. */
  details?(): Partial<RawToolFailure>;
  signal?: AbortSignal;
}

/** Calls a tool that is safe to repeat. When the attempts are used up it posts a tool failure and throws `HandedOffError`. */
export async function retryOrHandOff<Result>(
  name: string,
  run: () => Result | Promise<Result>,
  options: RetryOptions = {},
): Promise<Result> {
  const { attempts = 3, pauseMs = 1000, isPassing = () => true, signal } = options;
  const log: { at: string; error: string }[] = [];
  for (;;) {
    try {
      return await run();
    } catch (error) {
      // A person's no is not a fault to be tried again.
      if (error instanceof NotRunError || error instanceof HandedOffError || signal?.aborted) throw error;
      log.push({ at: new Date().toISOString(), error: messageOf(error) });
      if (log.length >= attempts || !isPassing(error)) {
        const facts = { error_message: messageOf(error), error_type: error instanceof Error ? error.name : undefined };
        const raw = { tool_name: name, ...facts, retry_count: log.length, retry_log: log, ...options.details?.() };
        const review = await (options.client ?? defaultClient()).toolFailure({ ...options.context, raw });
        throw new HandedOffError(review, { cause: error });
      }
    }
    await sleep(pauseMs * 2 ** (log.length - 1), undefined, { signal });
  }
}
