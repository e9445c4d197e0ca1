import type { Caller } from "@/lib/base/actors";
import { contentOf } from "@/lib/payloads/content";
import { parseObject } from "@/lib/reviews/core/arguments";
import type { StoredReview } from "@/lib/reviews/store/read-review";
import { unmasked } from "@/lib/reviews/store/secrets";
import { commentsByOthers, isOutdated, type ReviewState } from "@/lib/reviews/types";

function mayBeStale({ row, payload, now }: StoredReview): boolean {
  const content = contentOf(row.kind, parseObject(unmasked(payload.payload)));
  return (
    "staleness_indicator" in content && (content.staleness_indicator === true || isOutdated(content, now.getTime()))
  );
}

/**
 * What colleagues, other reviews or time have added to a pending review, as a clause. Its page warns of each, and none
 * raises its version, so an approval from a list or a message has to ask again at the moment of the click.
 */
export function cautionAbout(user: Caller, stored: StoredReview, state: ReviewState): string | null {
  const { assignee } = state.review;
  const comment = commentsByOthers(state, user.id).at(-1);
  const [halt] = state.other_halts;
  if (comment) return `it has a comment by ${comment.by.name}`;
  if (assignee && assignee.id !== user.id) return `it is assigned to ${assignee.name}`;
  if (halt) return `its task is halted by #${halt.number}`;
  if (state.void_approvals.length) return "an earlier approval no longer counts";
  if (state.review.summary.concerns?.length) return "the model has raised a concern";
  return mayBeStale(stored) ? "it may be stale" : null;
}
