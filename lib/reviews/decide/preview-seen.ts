import type { DecisionData } from "@/lib/audit/types";
import { previewIn, previewText } from "@/lib/payloads/kinds/preview";
import { isAsProposed, parseObject } from "@/lib/reviews/core/arguments";
import { giveWayFor } from "@/lib/reviews/core/give-way-for";
import type { StoredReview } from "@/lib/reviews/store/read-review";
import { shownPayload } from "@/lib/reviews/store/secrets";

/** A checkpoint's preview for the audit, masked. `decided` is the digest of the arguments that the decision is about. */
export async function previewSeen(review: StoredReview, decided: string | null): Promise<DecisionData["preview"]> {
  const shown = shownPayload(review.payload);
  // Most payloads have none, and need not be parsed to tell.
  if (decided === null || !shown.includes('"preview"')) return undefined;
  await giveWayFor(review);
  const text = previewText(previewIn(parseObject(shown)));
  if (text === null) return undefined;
  await giveWayFor(review);
  return { text, outdated: !isAsProposed(review, decided) };
}
