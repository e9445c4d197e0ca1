import type { Queryable } from "@/db/client";
import { LEVELS } from "@/db/types";
import { enqueue } from "@/lib/jobs/enqueue";
import type { Moved } from "@/lib/reviews/follow-up";
import type { ReviewRow } from "@/lib/reviews/stored";
import { runtime } from "@/lib/runtime";

export const DRAFT_JOB = "draft";
export const SUMMARY_JOB = "summary";

export type AtVersion = Pick<ReviewRow, "id" | "version">;

export const summaryKey = ({ id, version }: AtVersion): string => `summary:${id}:${version}`;

/** The more pressing review goes first, and within one priority a draft, since a release may wait for it. */
const rank = ({ priority }: ReviewRow): number => 2 * LEVELS.indexOf(priority);

export const queueSummary = (db: Queryable, row: ReviewRow): Promise<void> =>
  enqueue(db, SUMMARY_JOB, { id: row.id, version: row.version }, { key: summaryKey(row), priority: rank(row) + 1 });

const isReadyForSummary = (row: ReviewRow): boolean => row.status === "pending" && row.draft?.status !== "pending";

/** A draft for raw context, and then a summary for each version that waits for a person. */
export async function queueModelWork(db: Queryable, { before, after }: Moved): Promise<void> {
  if (!runtime().model) return;
  if (!before && after.draft?.status === "pending") {
    await enqueue(db, DRAFT_JOB, { id: after.id }, { priority: rank(after) });
  }
  const hadItsTurn = before && isReadyForSummary(before) && before.version === after.version;
  if (isReadyForSummary(after) && !hadItsTurn) await queueSummary(db, after);
}
