import { LEVELS, type Standing } from "@/db/types";
import { runtime } from "@/lib/base/runtime";
import type { Followed, Follower } from "@/lib/events/follow";
import { enqueue, type NewJob } from "@/lib/jobs/enqueue";
import type { ReviewRow } from "@/lib/reviews/store/read-review";

export const DRAFT_JOB = "draft";
export const SUMMARY_JOB = "summary";

export type AtVersion = Pick<ReviewRow, "id" | "version">;

export const summaryKey = ({ id, version }: AtVersion): string => `summary:${id}:${version}`;

const isReadyForSummary = ({ status, drafting }: Standing): boolean => status === "pending" && !drafting;

/** Each version that waits for a person gets one summary, and another whenever a person asks. */
export function callsForSummary({ action, before, after, review }: Followed): boolean {
  if (before === undefined || !isReadyForSummary(after) || review.version !== after.version) return false;
  const hadItsTurn = before && isReadyForSummary(before) && before.version === after.version;
  return !hadItsTurn || action === "review.summary_requested";
}

function jobFor(event: Followed): NewJob[] {
  const { id, version, status } = event.review;
  if (status !== "pending") return [];
  // The more pressing review goes first, and within one priority a draft, since a release may wait for it.
  const rank = 2 * LEVELS.indexOf(event.after.priority);
  if (event.before === null && event.after.drafting)
    return [{ name: DRAFT_JOB, payload: { id }, key: `draft:${id}`, priority: rank }];
  if (!callsForSummary(event)) return [];
  return [{ name: SUMMARY_JOB, payload: { id, version }, key: summaryKey(event.review), priority: rank + 1 }];
}

/** Enqueues a draft for raw context, and then the summaries. A review that has been decided by now costs no job. */
export const modelFollower: Follower = {
  name: "model",
  async follow(tx, read) {
    if (!runtime().model) return;
    const byKey = new Map((await read()).flatMap(jobFor).map((job) => [job.key, job]));
    await enqueue(tx, [...byKey.values()]);
  },
};
