import type { Queryable } from "@/db/client";
import { later, type ReviewRow, type StoredReview } from "@/lib/reviews/store/read-review";
import type { Reopening } from "@/lib/reviews/types";
import { halts } from "./halts";
import { describe, shownNow } from "./masked-copies";
import { rerouteReopened } from "./reroute";

export const mayHaveRun = (row: ReviewRow): boolean => Boolean(row.reopening?.restored_at);

type Why = Omit<Reopening, "at" | "restored_at">;

export function reopeningOf({ row, now }: StoredReview, why: Why): Reopening {
  const at = now.toISOString();
  return { ...why, at, restored_at: why.reason === "restored" ? at : (row.reopening?.restored_at ?? null) };
}

/** For the audit row of a reopening, which may have routed the review to another queue. */
export const movedBy = ({ queue }: Partial<ReviewRow>, from: ReviewRow): { moved_to?: string } =>
  queue && queue !== from.queue ? { moved_to: queue } : {};

/** Pending again at a new version, with its time granted afresh and every earlier approval and model summary void. */
export async function reopened(db: Queryable, review: StoredReview, why: Why) {
  const { row, now } = review;
  const route = await rerouteReopened(db, review);
  return {
    ...route,
    status: "pending" as const,
    version: row.version + 1,
    deadline: later(now, route.timeoutMs ?? row.timeoutMs),
    reopening: reopeningOf(review, why),
    summary: row.summary.source === "model" ? describe(row.kind, shownNow(review)).summary : row.summary,
    decision: null,
    maskedDecision: null,
    decisionDigest: null,
    approvals: [],
    handedTo: null,
    withdrawalReason: null,
    abortDeliveredAt: null,
    halting: halts(row.kind, row),
  };
}
