import { Refusal, type RefusalCode, refuseFields } from "@/lib/base/errors";
import type { ReviewRow } from "@/lib/reviews/store/read-review";

const PAST_TENSE = { approve: "approved", edit: "edited", reject: "rejected", answer: "answered", requeue: "requeued" };

export const conflict = (code: RefusalCode, row: ReviewRow, message: string): Refusal =>
  new Refusal(code, message, { reviewId: row.id });

/** Says how a review came to be no longer pending, and by whom. */
export function alreadyDecided(row: ReviewRow): Refusal {
  const { decision, withdrawalReason } = row;
  let how = "Its deadline passed before anyone decided it.";
  if (row.status === "withdrawn") how = `The agent withdrew it${withdrawalReason ? `: ${withdrawalReason}` : "."}`;
  else if (decision) how = `It was already ${PAST_TENSE[decision.type]} by ${decision.by.name}.`;
  return conflict("already_decided", row, `Review #${row.number} is not open for this. ${how}`);
}

export const alreadyResumed = (row: ReviewRow): Refusal =>
  conflict("already_resumed", row, `Review #${row.number} has already been resumed. A decision is released only once.`);

export const confirmationRequired = (): Refusal =>
  refuseFields("confirmation_required", "This review needs a second step", [
    { pointer: "/confirm", detail: "Send true to confirm the decision" },
  ]);

export const versionConflict = (row: ReviewRow): Refusal =>
  conflict(
    "version_conflict",
    row,
    `Review #${row.number} has changed, and is now at version ${row.version}. Read it again.`,
  );
