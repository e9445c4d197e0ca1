import { DEFAULT_POLICY } from "@/lib/access/actors";
import { decisionTransition } from "./decision";
import type { StoredReview } from "./stored";
import { isOverdue } from "./time-out";
import type { Transition } from "./transition";

/** A sound snapshot that needs no confirmation passes unseen, as soon as its payload is final and not before. */
export function releaseIfSound(review: StoredReview): Transition | null {
  const { kind, degraded, requiresConfirmation, draft } = review.row;
  const passes = kind === "snapshot" && !degraded && !requiresConfirmation && draft?.status !== "pending";
  return passes && !isOverdue(review) ? decisionTransition(DEFAULT_POLICY, review, { type: "approve" }) : null;
}
