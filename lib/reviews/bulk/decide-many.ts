import type { z } from "zod";
import type { Caller } from "@/lib/base/actors";
import { isRefusal, Refusal } from "@/lib/base/errors";
import { parseInput } from "@/lib/base/input/parse-input";
import { logFailure } from "@/lib/base/log-failure";
import { authorize } from "@/lib/base/permissions";
import { runtime } from "@/lib/base/runtime";
import { versionConflict } from "@/lib/reviews/core/conflicts";
import { asSentence, shownOnlyOnPage } from "@/lib/reviews/core/page-only";
import { decide } from "@/lib/reviews/decide/decide";
import { readState } from "@/lib/reviews/queries/read-state";
import { bulkRequest } from "@/lib/reviews/requests";
import { loadReview } from "@/lib/reviews/store/read-review";
import type { BulkResult } from "@/lib/reviews/types";
import { cautionAbout } from "./cautions";

const ON_ITS_OWN = "This review needs confirming, so it has to be approved on its own.";

/** A review that has ended or changed is left to `decide`, which knows a retry from a conflict. */
async function requireShownInList(user: Caller, id: string, version: number): Promise<void> {
  const { db } = runtime();
  const review = await loadReview(db, user, id);
  if (review.row.version < version) throw versionConflict(review.row);
  if (review.row.status !== "pending" || review.row.version !== version) return;
  // The dialog left these out when it opened, but one may have come since. A program has shown no list.
  const inDialog = user.type === "user" && user.via === "web";
  const caution = inDialog ? cautionAbout(user, review, await readState(user, id)) : null;
  const onPage = caution ?? (await shownOnlyOnPage(db, review));
  if (onPage) throw new Refusal("decision_not_allowed", `${asSentence(onPage)} It has to be approved on its own.`);
}

/**
 * Each review is decided at its own version in its own transaction, so one refusal holds up no other.
 * Nothing is ever confirmed in bulk.
 */
export async function decideMany(user: Caller, input: z.input<typeof bulkRequest>): Promise<BulkResult[]> {
  authorize(user, "review.decide");
  const { reviews, ...decision } = parseInput(bulkRequest, input);
  const results: BulkResult[] = [];
  for (const { id, ...seen } of reviews) {
    try {
      if (decision.type === "approve") await requireShownInList(user, id, seen.version);
      const { status } = await decide(user, id, { ...decision, ...seen }, { bulk: true });
      results.push({ id, ok: true, status });
    } catch (error) {
      if (isRefusal(error)) {
        results.push({
          id,
          ok: false,
          code: error.code,
          detail: error.code === "confirmation_required" ? ON_ITS_OWN : error.message,
        });
      } else {
        logFailure("a decision in bulk", error);
        results.push({
          id,
          ok: false,
          code: "internal_error",
          detail: "The server failed on this one. Send it again.",
        });
      }
    }
  }
  return results;
}
