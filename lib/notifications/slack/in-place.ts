import { toEscapes } from "@/lib/hidden-characters";
import type { ListedReview, ToolCall } from "@/lib/reviews/types";
import { type ShownCall, shownCall } from "../shown-call";

const MAX_CALL = 3000;
/** What would be a mention, a link or an entity if any of Slack's clients read the call as markup. */
const LIKE_MARKUP = /<(?=[!@#]|[a-z]{1,20}:)|&(?=amp;|lt;|gt;)/gi;

export const slackCall = (call: ToolCall): ShownCall =>
  shownCall(call, MAX_CALL, (json) => json.replace(LIKE_MARKUP, toEscapes));

export const hasMaskedCall = (review: ListedReview): boolean =>
  review.masked_paths.some((path) => path.startsWith("/tool_call/"));

/** Why a review cannot be decided in Slack, or null. It settles both whether there are buttons and whether they work. */
export function obstacleTo(review: ListedReview): string | null {
  if (!review.tool_call) return "only tool calls can be decided in Slack";
  if (review.reopening?.restored_at) return "it may already have run";
  if (slackCall(review.tool_call).cut) return "the call is too long to show whole";
  if (hasMaskedCall(review)) return "the call holds masked values";
  return review.requires_confirmation ? "it needs confirming" : null;
}
