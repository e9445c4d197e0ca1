import { z } from "zod";
import type { UserActor } from "@/lib/base/actors";
import { isRefusal } from "@/lib/base/errors";
import { parseInput } from "@/lib/base/input/parse-input";
import { parseStored } from "@/lib/base/json/parse";
import { type Json, membersOf } from "@/lib/base/json/value";
import { MAX_PAGE_SIZE } from "@/lib/base/limits";
import { authorize } from "@/lib/base/permissions";
import { runtime } from "@/lib/base/runtime";
import { lastEditor } from "@/lib/reviews/core/editor";
import { asSentence, shownOnlyOnPage } from "@/lib/reviews/core/page-only";
import { presentListed } from "@/lib/reviews/core/present";
import { readState } from "@/lib/reviews/queries/read-state";
import { loadReview } from "@/lib/reviews/store/read-review";
import type { BulkCall, ListedReview, ReviewState } from "@/lib/reviews/types";
import { cautionAbout } from "./cautions";

/** Within both, a page shows every character of a call with nothing folded. */
const WHOLE_LENGTH = 2000;
const WHOLE_VALUES = 60;

const countValues = (value: Json): number => membersOf(value).reduce((sum, [, item]) => sum + countValues(item), 1);
const showsWhole = (text: string) => text.length <= WHOLE_LENGTH && countValues(parseStored(text)) <= WHOLE_VALUES;

function whyNotOffered(type: "approve" | "reject", { review, can }: ReviewState): string | null {
  if (review.status !== "pending") return "It is no longer pending.";
  if (can.decide.includes(type)) return null;
  return (review.allowed_decisions.includes(type) && can.withheld) || "It does not take this decision.";
}

/** Its own page would show something that a list of calls does not. */
function whyAlone(review: ListedReview, state: ReviewState, whole: boolean, onPage: string | null): string | null {
  if (review.confirm_with) return "It needs a passkey.";
  if (review.requires_confirmation) return "It needs confirming.";
  if (!review.tool_call) return "It is not a tool call.";
  if (!whole) return "It is too long to show whole here.";
  if (state.rejected_before) return `The same call was rejected before, in #${state.rejected_before.number}.`;
  if (onPage) return asSentence(onPage);
  if (review.reopening) return "It was reopened.";
  return review.degraded || review.draft ? "Its payload did not arrive in good order." : null;
}

async function readCall(user: UserActor, id: string): Promise<BulkCall> {
  const { db } = runtime();
  const stored = await loadReview(db, user, id);
  const review = presentListed(user, stored.row, stored.payload);
  const state = await readState(user, id);
  const whole = review.tool_call !== null && showsWhole(review.tool_call.arguments);
  const editor = await lastEditor(db, stored);
  const added = editor ? `it was edited by ${editor.name}` : cautionAbout(user, stored, state);
  const caution = added && asSentence(added);
  const alone = caution ?? whyAlone(review, state, whole, whole ? await shownOnlyOnPage(db, stored) : null);
  return {
    review: whole ? review : { ...review, tool_call: null },
    caution,
    barred: {
      approve: whyNotOffered("approve", state) ?? (alone && `${alone} Open it on its own.`),
      reject: whyNotOffered("reject", state),
    },
  };
}

/** What a person reads before deciding many at once. A review that they may not see is left out. */
export async function readCalls(user: UserActor, ids: unknown): Promise<BulkCall[]> {
  authorize(user, "review.decide");
  const calls: BulkCall[] = [];
  for (const id of new Set(parseInput(z.array(z.string()).max(MAX_PAGE_SIZE), ids))) {
    try {
      calls.push(await readCall(user, id));
    } catch (error) {
      if (!isRefusal(error) || error.code !== "not_found") throw error;
    }
  }
  return calls;
}
