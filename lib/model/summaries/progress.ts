import { and, desc, eq } from "drizzle-orm";
import { modelCalls } from "@/db/schema";
import { runtime } from "@/lib/base/runtime";
import { isQueued } from "@/lib/jobs/keys";
import { summaryKey } from "@/lib/model/queue";
import type { ReviewRow } from "@/lib/reviews/store/read-review";
import type { SummaryProgress } from "@/lib/reviews/types";

/** Null where no summary can be written: there is no model, or the review no longer waits. */
export async function summaryProgress(row: ReviewRow): Promise<SummaryProgress | null> {
  const { db, model } = runtime();
  if (!model || row.status !== "pending") return null;
  if (row.draft?.status === "pending" || (await isQueued(db, summaryKey(row)))) return { writing: true, failure: null };
  const [last] = await db
    .select({ result: modelCalls.result })
    .from(modelCalls)
    .where(and(eq(modelCalls.reviewId, row.id), eq(modelCalls.purpose, "summary")))
    .orderBy(desc(modelCalls.id))
    .limit(1);
  return { writing: false, failure: !last || last.result === "valid" ? null : last.result };
}
