import { toEscapes } from "@/lib/base/hidden-characters";
import { runtime } from "@/lib/base/runtime";
import { SYSTEM } from "@/lib/base/system-actors";
import { READER } from "@/lib/notifications/reader";
import { type ShownCall, shownCall } from "@/lib/notifications/shown-call";
import { shownOnlyOnPage } from "@/lib/reviews/core/page-only";
import { presentListed } from "@/lib/reviews/core/present";
import { readState } from "@/lib/reviews/queries/read-state";
import { loadReview } from "@/lib/reviews/store/read-review";
import type { ListedReview, ToolCall } from "@/lib/reviews/types";

const MAX_CALL = 3000;
/** What would be a mention, a link or an entity if any of Slack's clients read the call as markup. */
const LIKE_MARKUP = /<(?=[!@#]|[a-z]{1,20}:)|&(?=amp;|lt;|gt;)/gi;

export const slackCall = (call: ToolCall): ShownCall =>
  shownCall(call, MAX_CALL, (json) => json.replace(LIKE_MARKUP, toEscapes));

export const hasMaskedCall = (review: ListedReview): boolean =>
  review.masked_paths.some((path) => path.startsWith("/tool_call/"));

function obstacleInMessage(review: ListedReview): string | null {
  if (!review.tool_call) return "only tool calls can be decided in Slack";
  if (slackCall(review.tool_call).cut) return "the call is too long to show whole";
  if (hasMaskedCall(review)) return "the call holds masked values";
  if (review.confirm_with) return "it needs a passkey";
  return review.requires_confirmation ? "it needs confirming" : null;
}

/** Why a review cannot be decided in Slack, or null. It settles both whether there are buttons and whether they work. */
export async function obstacleTo(id: string): Promise<string | null> {
  const { db } = runtime();
  const stored = await loadReview(db, SYSTEM, id);
  return obstacleInMessage(presentListed(READER, stored.row, stored.payload)) ?? (await shownOnlyOnPage(db, stored));
}

/** Whether a message gets buttons, and what must be read beside them. */
export interface Offer {
  obstacle: string | null;
  /** The number of the review in which the same call was rejected. */
  rejectedIn?: number;
}

export async function offerFor(id: string): Promise<Offer> {
  const obstacle = await obstacleTo(id);
  return obstacle ? { obstacle } : { obstacle, rejectedIn: (await readState(READER, id)).rejected_before?.number };
}
