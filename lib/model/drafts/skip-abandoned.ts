import { sql } from "drizzle-orm";
import { runtime } from "@/lib/base/runtime";
import { SYSTEM } from "@/lib/base/system-actors";
import { sweepWhere } from "@/lib/reviews/deadlines/sweep-where";
import { draftSkipped } from "./endings";

const LONGEST_QUEUEING_MS = 15 * 60_000;

/** Ends the drafts that no job will end soon: the model has been unset, is far behind, or its job keeps failing. */
export async function skipAbandonedDrafts(stopping?: AbortSignal): Promise<void> {
  const { model } = runtime();
  const allowedMs = model ? LONGEST_QUEUEING_MS + 2 * model.timeLimitMs : 0;
  const reason = model ? "it waited too long for the model" : "no model is configured any more";
  await sweepWhere(
    SYSTEM,
    sql`drafting and created_at <= now() - ${allowedMs}::float8 * interval '1 millisecond'`,
    ({ row }) => (row.draft?.status === "pending" ? draftSkipped(reason) : null),
    { stopping },
  );
}
