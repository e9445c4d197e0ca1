import { and, eq, sql } from "drizzle-orm";
import { grants, reviews } from "@/db/schema";
import type { Actor } from "@/lib/base/actors";
import { runtime } from "@/lib/base/runtime";
import { refOf, SYSTEM } from "@/lib/base/system-actors";
import { grantLost } from "@/lib/reviews/core/grants";
import { movedBy, reopened } from "@/lib/reviews/core/reopen";
import { changeReview } from "@/lib/reviews/core/transition";

/**
 * Returns to a person each call that a revoked grant has passed and that has not been collected. A resume that is under
 * way competes for the same row, so once this returns, no call of the grant is released.
 */
export async function reopenPassedBy(by: Actor, grantId: string): Promise<void> {
  const uncollected = await runtime()
    .db.select({ id: reviews.id })
    .from(grants)
    .innerJoin(reviews, and(eq(reviews.sessionId, grants.sessionId), eq(reviews.agent, grants.agent)))
    .where(and(eq(grants.id, grantId), sql`status = 'decided' and decided_by = 'policy'`));
  for (const { id } of uncollected) {
    await changeReview(SYSTEM, id, async (review, db) => {
      const { status, decision } = review.row;
      if (status !== "decided" || decision?.grant?.id !== grantId) return null;
      const stale = [grantLost(decision.grant.by.name, "revoked")];
      const set = await reopened(db, review, { reason: "revoked", by: refOf(by), note: null, stale });
      const data = { stale, version: set.version, ...movedBy(set, review.row) };
      return { by, event: { action: "review.reopened", data }, set };
    });
  }
}
