import type { z } from "zod";
import { authorize } from "@/lib/access/permissions";
import type { Caller } from "@/lib/access/types";
import { parseInput } from "@/lib/parse-input";
import { confirmationRequired, conflict } from "./conflicts";
import { presentReview } from "./present";
import { liftRequest } from "./schemas";
import { maskAbout } from "./shown";
import type { ReviewRow } from "./stored";
import { changeReview } from "./transition";
import type { Review } from "./types";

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
