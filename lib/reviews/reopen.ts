import { halts } from "./halts";
import { later, type StoredReview } from "./stored";
import type { Reopening } from "./types";

/** Pending again at a new version, with its time granted afresh and every earlier approval void. */
export const reopened = ({ row, now }: StoredReview, why: Omit<Reopening, "at">) => ({
  status: "pending" as const,
  version: row.version + 1,
  deadline: later(now, row.timeoutMs),
  reopening: { ...why, at: now.toISOString() },
  decision: null,
  decisionDigest: null,
  approvals: [],
  handedTo: null,
  withdrawalReason: null,
  abortDeliveredAt: null,
  halting: halts(row.kind, row),
});
