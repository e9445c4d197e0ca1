import { SYSTEM } from "@/lib/access/actors";
import { toEscapes } from "@/lib/hidden-characters";
import { shownOnlyOnPage } from "@/lib/reviews/page-only";
import { presentListed } from "@/lib/reviews/present";
import { readState } from "@/lib/reviews/read-state";
import { loadReview } from "@/lib/reviews/stored";
import type { ListedReview, ToolCall } from "@/lib/reviews/types";
import { runtime } from "@/lib/runtime";
import { READER } from "../reader";
import { type ShownCall, shownCall } from "../shown-call";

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
