import { defaultClient } from "../client.js";
import type { RawIncompleteTask } from "../handoff-types.js";
import type { Review } from "../types.js";
import { HandedOffError, type HandoffOptions } from "./handed-off.js";

export interface BudgetOptions extends HandoffOptions {
  steps?: number;
  ms?: number;
  /** What is done and what is left, read at the moment of the handoff. */
  progress(): Omit<RawIncompleteTask, "termination_reason">;
}

/** Await `spend` before each step. Once the budget is gone it posts an incomplete task, once, and throws `HandedOffError`. */
export function budget(options: BudgetOptions): { spend(steps?: number): Promise<void> } {
  const { steps = Number.POSITIVE_INFINITY, ms = Number.POSITIVE_INFINITY } = options;
  const end = Date.now() + ms;
  let spent = 0;
  let handoff: Promise<Review> | undefined;
  return {
    async spend(count = 1) {
      spent += count;
      if (spent <= steps && Date.now() < end) return;
      const termination_reason = spent > steps ? "STEP_BUDGET_EXHAUSTED" : "TIMEOUT";
      handoff ??= (options.client ?? defaultClient()).incompleteTask({
        ...options.context,
        raw: { ...options.progress(), termination_reason },
      });
      const review = await handoff.catch((error: unknown) => {
        handoff = undefined;
        throw error;
      });
      throw new HandedOffError(review);
    },
  };
}
