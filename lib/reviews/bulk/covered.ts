import { z } from "zod";
import type { UserActor } from "@/lib/base/actors";
import { parseInput } from "@/lib/base/input/parse-input";
import { authorize } from "@/lib/base/permissions";
import { runtime } from "@/lib/base/runtime";
import type { Grant } from "@/lib/grants/types";
import { isCovered, routedNow } from "@/lib/reviews/core/grants";
import { grantOffer, isAsItArrived, termsFor, waitingBeside } from "@/lib/reviews/decide/give-grant";
import { readState } from "@/lib/reviews/queries/read-state";
import { varyField } from "@/lib/reviews/requests";
import { loadReview } from "@/lib/reviews/store/read-review";
import { cautionAbout } from "./cautions";

/** The waiting calls that a grant would cover, oldest first. One that was rejected before, taken or commented on is not offered. */
export async function coveredCalls(user: UserActor, id: string, input: unknown): Promise<Grant["review"][]> {
  authorize(user, "review.decide");
  const { vary } = parseInput(z.object({ vary: varyField }), input);
  const { db } = runtime();
  const review = await loadReview(db, user, id);
  const offer = review.row.status === "pending" ? await grantOffer(db, user, review) : "";
  if (typeof offer === "string") return [];
  const terms = termsFor(review, offer.rule, vary);
  const covered: Grant["review"][] = [];
  for (const otherId of await waitingBeside(db, user, review)) {
    const other = await loadReview(db, user, otherId);
    if (!(await isAsItArrived(db, other)) || !isCovered(terms, other, await routedNow(db, other), user)) continue;
    const { number, title } = other.row;
    const state = await readState(user, otherId);
    if (!state.rejected_before && !cautionAbout(user, other, state)) covered.push({ id: otherId, number, title });
  }
  return covered;
}
