import { and, eq, isNotNull, sql } from "drizzle-orm";
import { reviews, stops } from "@/db/schema";
import { repeat } from "@/lib/base/repeat";
import { runtime } from "@/lib/base/runtime";
import { SYSTEM } from "@/lib/base/system-actors";
import { findStop, rejectionByStop } from "@/lib/reviews/core/stops";
import { changeReview } from "@/lib/reviews/core/transition";

const EVERY_MS = 2000;
const BATCH = 200;

/** Rejects the waiting calls that a stop missed, because they were being posted as it came or because it was cut short. */
export async function finishStops(): Promise<void> {
  const missed = await runtime()
    .db.select({ id: reviews.id })
    .from(stops)
    .innerJoin(reviews, and(eq(reviews.sessionId, stops.sessionId), eq(reviews.agent, stops.agent)))
    .where(and(sql`${stops.at} > now() - interval '1 day' and status = 'pending'`, isNotNull(reviews.tool)))
    .limit(BATCH);
  for (const { id } of missed) {
    await changeReview(SYSTEM, id, async (review, db) => {
      const stop = review.row.status === "pending" && (await findStop(db, review.row.agent, review.row.sessionId));
      return stop ? rejectionByStop(review, stop) : null;
    });
  }
}

export const startFinishingStops = (): (() => Promise<void>) => repeat("the finishing of stops", EVERY_MS, finishStops);
