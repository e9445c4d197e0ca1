import type { JsonObject } from "@/lib/base/json/value";
import type { StoredReview } from "@/lib/reviews/store/read-review";
import { unmasked } from "@/lib/reviews/store/secrets";
import type { Change, JsonText } from "@/lib/reviews/types";
import { maskedChanges, parseObject, proposalOf } from "./arguments";
import { giveWayFor } from "./give-way-for";

/** What edits have changed in a call, in the words of one masked view of its payload and its arguments. */
export async function changesFromProposal(
  review: StoredReview,
  payloadInView: JsonObject,
  argumentsInView: JsonText,
): Promise<Change[]> {
  const { row, payload } = review;
  // An edit raises the version, so at the first there is nothing to compare.
  if (row.version === 1) return [];
  await giveWayFor(review);
  const proposal = { whole: proposalOf(parseObject(unmasked(payload.payload))), masked: proposalOf(payloadInView) };
  await giveWayFor(review);
  const whole = parseObject(unmasked(payload.arguments));
  const masked = argumentsInView === unmasked(payload.arguments) ? whole : parseObject(argumentsInView);
  await giveWayFor(review);
  return maskedChanges(proposal, { whole, masked });
}
