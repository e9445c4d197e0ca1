import type { Queryable } from "@/db/client";
import { halts } from "./halts";
import { rerouteReopened } from "./reroute";
import { describe, shownNow } from "./shown";
import { later, type ReviewRow, type StoredReview } from "./stored";
import type { Reopening } from "./types";

export const mayHaveRun = (row: ReviewRow): boolean => row.reopening?.reason === "restored";

/** Pending again at a new version, with its time granted afresh and every earlier approval and model summary void. */
export async function reopened(db: Queryable, review: StoredReview, why: Omit<Reopening, "at">) {
  const { row, now } = review;
  const route = await rerouteReopened(db, review);
  return {
    ...route,
    status: "pending" as const,
    version: row.version + 1,
    deadline: later(now, route.timeoutMs ?? row.timeoutMs),
    reopening: { ...why, at: now.toISOString() },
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
