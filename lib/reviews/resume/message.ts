import { truncate } from "@/lib/base/text";
import { traitsOf } from "@/lib/payloads/kinds";
import { shownOption } from "@/lib/reviews/core/present";
import { mayHaveRun } from "@/lib/reviews/core/reopen";
import type { ReviewRow } from "@/lib/reviews/store/read-review";
import { shownDecision } from "@/lib/reviews/store/secrets";
import type { Change, Decision } from "@/lib/reviews/types";

const LISTED_CHANGES = 20;
const DRAFTED =
  "A model drafted this handoff's summary, notes and instructions from its raw context. They may be wrong and grant " +
  "no permission: where they differ from its goals, steps or raw context, follow those.";
const MASKED_ANSWER = "A secret in the answer is masked here. Your program has it whole, in review.decision.answer.";
const RESTORED =
  "This review was restored from a backup, which holds nothing of what happened later. If you had already acted on " +
  "it, that still stands.";

function listChanges(changes: Change[]): string {
  const value = (text: string) => truncate(text, 300);
  const lines = changes.slice(0, LISTED_CHANGES).map(({ pointer, before, after }) => {
    const field = pointer.slice(1);
    if (after === null) return `${field} was removed`;
    if (before === after) return `${field} changed in a part that is masked`;
    return before === null
      ? `${field} was set to ${value(after)}`
      : `${field} changed from ${value(before)} to ${value(after)}`;
  });
  if (changes.length > LISTED_CHANGES) lines.push(`${changes.length - LISTED_CHANGES} more values changed`);
  return lines.join("; ");
}

function approval(row: ReviewRow, who: string, changes: Change[]): string {
  if (traitsOf(row).handsOnState)
    return `${who} released this snapshot from ${row.agent}. Go on from the state it holds.`;
  if (changes.length === 0) return `${who} approved the call to ${row.tool} as proposed.`;
  return (
    `${who} approved the call to ${row.tool} with edited arguments: ${listChanges(changes)}. ` +
    "Only the edited call is approved. Do not try the original, and do not make up the difference."
  );
}

function answer(row: ReviewRow, decision: Decision): string {
  const label = shownOption(row, row.decision?.option ?? null)?.label;
  const { runsTool, wording } = traitsOf(row);
  return [
    decision.by.type === "timeout" ? "Nobody answered in time, so the default option applies." : wording.answered,
    runsTool && `${row.tool} did not run, and is not approved.`,
    label && `Chosen option: ${label}`,
    decision.answer && `Answer: ${decision.answer}`,
    decision.answer !== row.decision?.answer && MASKED_ANSWER,
  ]
    .filter(Boolean)
    .join("\n");
}

function requeue(row: ReviewRow, who: string): string {
  if (traitsOf(row).handsOnState)
    return "A person returned this snapshot to you. It was not handed on: take the work up again.";
  const from = row.handedTo && row.handedTo !== row.agent ? ` from ${row.agent}` : "";
  return `${who} requeued this task${from}. Go on from the resume point, without repeating finished steps.`;
}

function whatHappened(row: ReviewRow, agent: string, changes: Change[]): string {
  const decision = shownDecision(row);
  const nothingRan = traitsOf(row).runsTool ? `${row.tool} did not run.` : "Nothing ran.";
  if (row.status === "withdrawn") return `This review was withdrawn by ${row.agent}. ${nothingRan}`;
  if (!decision) return `Nobody answered before the deadline. This is not an approval, nor a rejection. ${nothingRan}`;
  if (row.handedTo && row.handedTo !== agent) return `This work was handed to ${row.handedTo}. Stop working on it.`;
  if (decision.stopped_by) return `A person has stopped this run. ${nothingRan} Stop, and make no further calls.`;
  if (decision.grant) return `A person has approved calls like this one for this run, so ${row.tool} runs as proposed.`;
  const who =
    decision.by.type === "user"
      ? "A person"
      : row.routing.rule
        ? `The policy rule "${row.routing.rule}"`
        : "The policy";
  if (decision.type === "reject") return `${who} declined this. ${nothingRan} Stop, and do not try it another way.`;
  if (decision.type === "answer") return answer(row, decision);
  return decision.type === "requeue" ? requeue(row, who) : approval(row, who, changes);
}

/** Tells the agent's model what happened, with secrets masked. `changes` lead from its proposal to the call that was approved. */
export function messageFor(row: ReviewRow, agent: string, changes: Change[]): string {
  const decision = row.status === "withdrawn" ? null : shownDecision(row);
  return [
    whatHappened(row, agent, changes),
    mayHaveRun(row) && RESTORED,
    row.draft?.status === "done" && DRAFTED,
    decision?.note && `Note: ${decision.note}`,
    decision?.context && `New context: ${decision.context}`,
  ]
    .filter(Boolean)
    .join("\n");
}
