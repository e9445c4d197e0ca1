import { refuseFields } from "@/lib/base/errors";
import type { StoredReview } from "@/lib/reviews/store/read-review";
import type { ReplacedSummary, Summary } from "@/lib/reviews/types";

const KEPT = 20;

/** How a decision names the summary that was read. */
const summaryId = (summary: Summary): string => summary.id ?? "template";

/** The summaries that this version has had, oldest first, with the present one. */
const summariesOf = ({ row: { version, summary }, payload }: StoredReview): ReplacedSummary[] => [
  ...(payload.replacedSummaries ?? []).filter((replaced) => replaced.version === version),
  { version, summary },
];

/** What to keep when the present summary is replaced, since someone may still be looking at it. */
export const withReplaced = (review: StoredReview): ReplacedSummary[] =>
  summariesOf(review).filter((_, index, all) => index === 0 || index >= all.length - KEPT);

export function summarySeen(review: StoredReview, id: string): Summary {
  const seen = summariesOf(review).find(({ summary }) => summaryId(summary) === id);
  if (seen) return seen.summary;
  throw refuseFields("invalid_request", "The decision is not valid", [
    { pointer: "/summary_id", detail: "This version of the review has no such summary. Read the review again" },
  ]);
}
