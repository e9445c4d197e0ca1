import { inArray, type SQL, sql } from "drizzle-orm";
import { audit, reviews } from "@/db/schema";
import { refOf, SYSTEM, TIMEOUT } from "@/lib/access/actors";
import type { Actor } from "@/lib/access/types";
import { logFailure } from "@/lib/log-failure";
import { repeat } from "@/lib/repeat";
import { processState, runtime } from "@/lib/runtime";
import type { StoredReview } from "./stored";
import { isOverdue, timeOut } from "./time-out";
import { changeReview, type Transition } from "./transition";
import { escalateIfUnreachable, MAY_BE_UNREACHABLE } from "./unreachable";

const SWEEP_MS = 500;
const BATCH = 200;

const OVERDUE = sql`status = 'pending' and deadline <= now()`;
const UNREPORTED = sql`status = 'resumed' and outcome is null and resumed_at <= now() - interval '1 hour'`;

function markUnknown({ row, now }: StoredReview): Transition | null {
  if (row.status !== "resumed" || row.outcome || !row.resumedAt) return null;
  return {
    by: TIMEOUT,
    event: { action: "review.outcome_unknown", data: { resumed_at: row.resumedAt.toISOString() } },
    set: { outcome: { status: "unknown", by: refOf(TIMEOUT), at: now.toISOString(), note: null } },
  };
}

/** `step` looks again, so any number of replicas can sweep at once. */
export async function sweepWhere(
  by: Actor,
  due: SQL,
  step: Parameters<typeof changeReview>[2],
  limit = BATCH,
): Promise<void> {
  const batch = await runtime().db.select({ id: reviews.id }).from(reviews).where(due).limit(limit);
  for (const { id } of batch) {
    // One review that cannot be changed must not hold up the deadlines of the others.
    await changeReview(by, id, step).catch((error) => logFailure(`the sweep of review ${id}`, error));
  }
}

/** A queue can lose people only by these, so its reviews are looked at again only after one. */
async function sweepUnreachable(): Promise<void> {
  const seen = processState("staff changes", () => ({ count: 0 }));
  const count = await runtime().db.$count(
    audit,
    inArray(audit.action, [
      "policy.applied",
      "user.disabled",
      "user.role_changed",
      "user.queues_changed",
      "user.unlinked",
    ]),
  );
  if (count === seen.count) return;
  await sweepWhere(
    SYSTEM,
    MAY_BE_UNREACHABLE,
    (review, db) => escalateIfUnreachable(db, review),
    Number.MAX_SAFE_INTEGER,
  );
  seen.count = count;
}

/** Meets the deadlines that have passed, and marks the resumes that nobody has reported on for an hour. */
export async function sweep(): Promise<void> {
  await sweepWhere(TIMEOUT, OVERDUE, (review, db) => (isOverdue(review) ? timeOut(db, review) : null));
  await sweepWhere(TIMEOUT, UNREPORTED, markUnknown);
  await sweepUnreachable();
}

export const startSweeping = (): (() => Promise<void>) => repeat("the sweep", SWEEP_MS, sweep);
