import type { Queryable } from "@/db/client";
import { isFlaw } from "@/lib/payloads/fields/findings";
import type { StoredReview } from "@/lib/reviews/store/read-review";
import { shownArguments } from "@/lib/reviews/store/secrets";
import { deciderView } from "./decider-view";
import { inspectReview } from "./inspection";

/**
 * What the review's page shows of a call, and a list or a message does not, as a clause. A call that has any such
 * thing can be approved only on its own.
 */
export async function shownOnlyOnPage(db: Queryable, review: StoredReview): Promise<string | null> {
  const { row, payload } = review;
  if (row.reopening?.restored_at) return "it may already have run";
  if (row.routing.limits) return "it is past a limit";
  if (row.routing.unchecked?.length) return "a rule could not be checked";
  if (payload.arguments === null) return null;

  const inspection = await inspectReview(db, review);
  if (inspection?.unchecked) return "its arguments could not be checked";
  if (inspection?.unlisted.length) return "it has arguments that the tool does not list";
  if (inspection?.defaults.length) return "the tool adds defaults to its arguments";
  if (row.warnings.some(isFlaw)) return "it came with warnings";

  const { tool_call } = await deciderView(db, review);
  return tool_call?.arguments === shownArguments(payload)
    ? null
    : "part of the call is masked everywhere but on its page";
}

export const asSentence = (clause: string): string => `${clause.charAt(0).toUpperCase()}${clause.slice(1)}.`;
