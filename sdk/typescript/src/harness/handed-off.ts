import type { Holdshort } from "../client.js";
import type { Envelope, Review } from "../types.js";

export interface HandoffOptions {
  client?: Holdshort;
  /** Give a `task_id` or a `session_id`, which Holdshort then halts until a person says to go on. */
  context?: Envelope;
}

/** The work is with a person now. Let it end the agent's run: do not catch it to try another way. */
export class HandedOffError extends Error {
  override readonly name = "HandedOffError";

  constructor(
    readonly review: Review,
    options?: ErrorOptions,
  ) {
    super(`Handed off to a person as review #${review.number}: ${review.title}`, options);
  }
}
