import { defaultClient } from "../client.js";
import { messageOf } from "../errors.js";
import type { RawClarification } from "../handoff-types.js";
import type { Review } from "../types.js";
import type { HandoffOptions } from "./handed-off.js";

export interface AskOptions extends HandoffOptions {
  /** What the user asked for, in their words. */
  request: string;
  /** Ask after this many failures. 3 if left out. */
  failures?: number;
  /** Or as soon as the same error has come this often. 2 if left out. */
  repeats?: number;
}

type Question = Pick<RawClarification, "question" | "last_state">;

/** Tell it of each failure. It returns null while the agent should try again by itself, and then the clarification that it posted. */
export function askAfterFailures(options: AskOptions) {
  const { request, failures = 3, repeats = 2 } = options;
  let attempts: { strategy: string; outcome: string }[] = [];
  return {
    async failed(strategy: string, error: unknown, question: Question = {}): Promise<Review | null> {
      const outcome = messageOf(error);
      attempts.push({ strategy, outcome });
      const errors = attempts.map((attempt) => attempt.outcome);
      if (attempts.length < failures && errors.filter((each) => each === outcome).length < repeats) return null;
      const raw = { original_request: request, attempts, errors: [...new Set(errors)], ...question };
      attempts = [];
      return (options.client ?? defaultClient()).clarification({ ...options.context, raw });
    },
  };
}
