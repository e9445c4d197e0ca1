import type { JsonObject } from "@/lib/base/json/value";
import type { StoredReview } from "@/lib/reviews/store/read-review";
import type { Change, JsonText } from "@/lib/reviews/types";
import { maskedChanges, parseObject, proposalOf } from "./arguments";
import { giveWayFor } from "./give-way-for";

/** What edits have changed in a call, in the words of one masked view of its payload and its arguments. */
export async function changesFromProposal(
  review: StoredReview,
  shownPayload: JsonObject,
  shownArguments: JsonText,
): Promise<Change[]> {
  const { row, payload } = review;
  // An edit raises the version, so at the first there is nothing to compare.
  if (row.version === 1) return [];
  await giveWayFor(review);
  const proposal = { whole: proposalOf(parseObject(payload.payload)), masked: proposalOf(shownPayload) };
  await giveWayFor(review);
  const whole = parseObject(payload.arguments);
  const masked = shownArguments === payload.arguments ? whole : parseObject(shownArguments);
  await giveWayFor(review);
  return maskedChanges(proposal, { whole, masked });
}
