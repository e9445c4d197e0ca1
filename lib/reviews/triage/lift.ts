import type { z } from "zod";
import type { Caller } from "@/lib/base/actors";
import { parseInput } from "@/lib/base/input/parse-input";
import { authorize } from "@/lib/base/permissions";
import { confirmationRequired, conflict } from "@/lib/reviews/core/conflicts";
import { maskAbout } from "@/lib/reviews/core/masked-copies";
import { presentReview } from "@/lib/reviews/core/present";
import { changeReview } from "@/lib/reviews/core/transition";
import { liftRequest } from "@/lib/reviews/requests";
import type { ReviewRow } from "@/lib/reviews/store/read-review";
import type { Review } from "@/lib/reviews/types";

export const isLiftable = (row: ReviewRow): boolean => row.halting && row.status !== "pending";

/** Lifts the halt of a review that no longer waits for a decision. Nothing is released, and nothing else changes. */
export async function lift(user: Caller, id: string, input: z.input<typeof liftRequest>): Promise<Review> {
  authorize(user, "review.decide");
  const request = parseInput(liftRequest, input);

  const lifted = await changeReview(user, id, async (review, db) => {
    const { row } = review;
    if (!row.halting) return null;
    if (!isLiftable(row)) {
      throw conflict("conflict", row, `Review #${row.number} is pending. Requeue or answer it to lift its halt.`);
    }
    if (row.requiresConfirmation && !request.confirm) throw confirmationRequired();
    const data = { status: row.status, note: await maskAbout(db, review, request.note) };
    return { by: user, event: { action: "review.halt_lifted", data }, set: { halting: false } };
  });
  return presentReview(user, lifted);
}
