import type { Caller } from "@/lib/base/actors";
import { authorize } from "@/lib/base/permissions";
import { requireModel } from "@/lib/model/require-model";
import { alreadyDecided } from "@/lib/reviews/core/conflicts";
import { presentReview } from "@/lib/reviews/core/present";
import { changeReview } from "@/lib/reviews/core/transition";
import type { Review } from "@/lib/reviews/types";
import { isWriting } from "./progress";

/** Has the model write a new summary, in the background. While one is on its way, asking again changes nothing. */
export async function requestSummary(user: Caller, id: string): Promise<Review> {
  authorize(user, "review.decide");
  const review = await changeReview(user, id, async ({ row }, db) => {
    requireModel();
    if (row.status !== "pending") throw alreadyDecided(row);
    if (await isWriting(db, row)) return null;
    return { by: user, event: { action: "review.summary_requested", data: { version: row.version } } };
  });
  return presentReview(user, review);
}
