import type { z } from "zod";
import { refOf } from "@/lib/access/actors";
import { authorize } from "@/lib/access/permissions";
import type { Caller } from "@/lib/access/types";
import { parseInput } from "@/lib/parse-input";
import { alreadyResumed, conflict, versionConflict } from "./conflicts";
import { presentReview } from "./present";
import { reopened } from "./reopen";
import { revokeRequest } from "./schemas";
import { maskAbout } from "./shown";
import type { ReviewRow } from "./stored";
import { changeReview } from "./transition";
import type { Review } from "./types";

export const isRevocable = (row: ReviewRow): boolean =>
  row.status === "decided" || (row.halting && ["rejected", "expired", "withdrawn"].includes(row.status));

/** Takes back a decision that no agent has claimed, or reopens an ended review that still halts its task. */
export async function revoke(user: Caller, id: string, input: z.input<typeof revokeRequest>): Promise<Review> {
  authorize(user, "review.decide");
  const request = parseInput(revokeRequest, input);

  const revoked = await changeReview(user, id, async (review, db) => {
    const { row } = review;
    const isRetry = row.reopening?.reason === "revoked" && row.reopening.by.id === user.id;
    if (row.status === "pending" && isRetry) return null;
    if (row.attemptId !== null) throw alreadyResumed(row);
    if (!isRevocable(row)) {
      throw conflict("not_revocable", row, `Review #${row.number} is ${row.status}, so there is nothing to revoke.`);
    }
    if (request.version && request.version !== row.version) throw versionConflict(row);
    const note = await maskAbout(db, review, request.note);
    const set = await reopened(db, review, { reason: "revoked", by: refOf(user), note, stale: [] });
    const data = { was: row.status, decision: row.decision?.type ?? null, note, version: set.version };
    return { by: user, event: { action: "review.revoked", data }, set };
  });
  return presentReview(user, revoked);
}
