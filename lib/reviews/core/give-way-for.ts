import { giveWay } from "@/lib/base/give-way";
import type { StoredReview } from "@/lib/reviews/store/read-review";
import { unmasked } from "@/lib/reviews/store/secrets";

export const lengthOf = ({ payload }: StoredReview, other?: string | null): number =>
  unmasked(payload.payload).length + (unmasked(payload.arguments)?.length ?? 0) + (other?.length ?? 0);

/** Await this before each stretch of work on a review's payload, and on `other` text that a request brought for it. */
export const giveWayFor = (review: StoredReview, other?: string | null): Promise<void> =>
  giveWay(lengthOf(review, other));
