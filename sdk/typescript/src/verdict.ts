import { HoldshortError } from "./errors.js";
import { isRecord, stringifyExact } from "./json.js";
import type { Continuation, NotRun, Review } from "./types.js";

// Why a call did not run, in words for the agent's model.

export const stillPending = (tool: string, review: Review): NotRun => ({
  ran: false,
  reason: "pending",
  review,
  message: `${tool} has not run. It is still waiting for a person, as review #${review.number}.`,
});

/** An answer is a claim too, and would be marked unknown if nothing were reported. */
export async function declined({ action, message, review, report }: Continuation): Promise<NotRun> {
  await report({ status: "succeeded", result: "The answer was passed to the agent." }).catch(() => {});
  const { status } = review;
  const ended = status === "expired" || status === "withdrawn" ? status : "rejected";
  return { ran: false, reason: action === "continue" ? "answered" : ended, message, review };
}

export function alreadyResumed(tool: string, review: Review | null): NotRun {
  const outcome = review?.outcome;
  let how = "Whether it took effect is not known. Check before you do anything that depends on it.";
  if (outcome?.status === "succeeded") how = "It succeeded.";
  else if (outcome?.status === "failed") how = `It failed: ${stringifyExact(outcome.error ?? outcome.result)}`;
  const message = `This call to ${tool} was already started once, so it did not run again. ${how}`;
  return { ran: false, reason: "already_resumed", review, message };
}

/** Anything that is not Holdshort's own refusal or absence is a bug or an abort, and is thrown on. */
export function failedClosed(tool: string, error: unknown, known: Review | null): NotRun {
  if (!(error instanceof HoldshortError)) throw error;
  if (error.code === "already_resumed") return alreadyResumed(tool, error.problem.review ?? known);
  const away = error.code === "unavailable" || error.code === "unexpected_reply";
  const reason = away ? "unavailable" : error.code === "task_halted" ? "halted" : "refused";
  const issues = error.code === "invalid_arguments" && { issues: error.problem.errors };
  return { ran: false, reason, review: known, message: `${tool} did not run. ${error.message}`, ...issues };
}

/** Whether what would run differs from what the agent proposed. */
export function isEdited({ payload, tool_call }: Review): boolean {
  const action = payload?.pending_action;
  return isRecord(action) && stringifyExact(action.arguments) !== stringifyExact(tool_call?.arguments);
}
