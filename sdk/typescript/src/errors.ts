import type { NotRun, Problem, Review } from "./types.js";

/** Holdshort refused a request, or could not be reached (`code` is then `unavailable`). */
export class HoldshortError extends Error {
  override readonly name = "HoldshortError";
  readonly code: string;

  constructor(
    readonly problem: Problem,
    options?: ErrorOptions,
  ) {
    super(problem.detail, options);
    this.code = problem.code;
  }
}

export const hasCode = (error: unknown, ...codes: string[]): error is HoldshortError =>
  error instanceof HoldshortError && codes.includes(error.code);

/** A guarded tool was not called. The message is written for the agent's model. */
export class NotRunError extends Error {
  override readonly name = "NotRunError";
  readonly reason: NotRun["reason"];
  readonly review: Review | null;

  constructor({ message, reason, review }: NotRun) {
    super(message);
    this.reason = reason;
    this.review = review;
  }
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));
