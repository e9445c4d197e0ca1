import type { Queryable } from "@/db/client";
import { LEVELS } from "@/db/types";
import { runtime } from "@/lib/base/runtime";
import { enqueue } from "@/lib/jobs/enqueue";
import type { Moved } from "@/lib/reviews/core/follow-up";
import type { ReviewRow } from "@/lib/reviews/store/read-review";

export const DRAFT_JOB = "draft";
export const SUMMARY_JOB = "summary";

export type AtVersion = Pick<ReviewRow, "id" | "version">;

export const summaryKey = ({ id, version }: AtVersion): string => `summary:${id}:${version}`;

/** The more pressing review goes first, and within one priority a draft, since a release may wait for it. */
const rank = ({ priority }: ReviewRow): number => 2 * LEVELS.indexOf(priority);

export const queueSummary = (db: Queryable, row: ReviewRow): Promise<void> =>
  enqueue(db, SUMMARY_JOB, { id: row.id, version: row.version }, { key: summaryKey(row), priority: rank(row) + 1 });

const isReadyForSummary = (row: ReviewRow): boolean => row.status === "pending" && row.draft?.status !== "pending";

const needsDraft = ({ before, after }: Moved): boolean => !before && after.draft?.status === "pending";

function needsSummary({ before, after }: Moved): boolean {
  const hadItsTurn = before && isReadyForSummary(before) && before.version === after.version;
  return isReadyForSummary(after) && !hadItsTurn;
}

export const needsModelWork = (moved: Moved): boolean =>
  runtime().model !== undefined && (needsDraft(moved) || needsSummary(moved));

/** A draft for raw context, and then a summary for each version that waits for a person. */
export async function queueModelWork(db: Queryable, moved: Moved): Promise<void> {
  if (!needsModelWork(moved)) return;
  const { after } = moved;
  if (needsDraft(moved)) await enqueue(db, DRAFT_JOB, { id: after.id }, { priority: rank(after) });
  else await queueSummary(db, after);
}
