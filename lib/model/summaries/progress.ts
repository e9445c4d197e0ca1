import { and, desc, eq } from "drizzle-orm";
import type { Queryable } from "@/db/client";
import { modelCalls } from "@/db/schema";
import { runtime } from "@/lib/base/runtime";
import { readUnfollowed } from "@/lib/events/follow";
import { isQueued } from "@/lib/jobs/keys";
import { callsForSummary, summaryKey } from "@/lib/model/queue";
import type { ReviewRow } from "@/lib/reviews/store/read-review";
import type { SummaryProgress } from "@/lib/reviews/types";

/** Whether a summary is on its way. The follower is asked first, since it hands over to the job. */
export async function isWriting(db: Queryable, row: ReviewRow): Promise<boolean> {
  if (row.draft?.status === "pending") return true;
  return (await readUnfollowed(db, "model", row.id)).some(callsForSummary) || isQueued(db, summaryKey(row));
}

/** Null where no summary can be written: there is no model, or the review no longer waits. */
export async function summaryProgress(row: ReviewRow): Promise<SummaryProgress | null> {
  const { db, model } = runtime();
  if (!model || row.status !== "pending") return null;
  if (await isWriting(db, row)) return { writing: true, failure: null };
  const [last] = await db
    .select({ result: modelCalls.result })
    .from(modelCalls)
    .where(and(eq(modelCalls.reviewId, row.id), eq(modelCalls.purpose, "summary")))
    .orderBy(desc(modelCalls.id))
    .limit(1);
  return { writing: false, failure: !last || last.result === "valid" ? null : last.result };
}
