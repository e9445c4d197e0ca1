import { inArray, sql } from "drizzle-orm";
import { audit } from "@/db/schema";
import { repeat } from "@/lib/base/repeat";
import { processState, runtime } from "@/lib/base/runtime";
import { refOf, SYSTEM, TIMEOUT } from "@/lib/base/system-actors";
import { isOverdue, timeOut } from "@/lib/reviews/core/time-out";
import type { Transition } from "@/lib/reviews/core/transition";
import { reopenIfUncollected, UNCOLLECTED } from "@/lib/reviews/core/uncollected";
import { escalateIfUnreachable, shortOfStaff } from "@/lib/reviews/core/unreachable";
import type { StoredReview } from "@/lib/reviews/store/read-review";
import { sweepWhere } from "./sweep-where";

const SWEEP_MS = 500;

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

/** The latest first, so that a deadline which passes now is met on time however many passed while no server ran. */
const sweepDeadlines = (stopping?: AbortSignal) =>
  sweepWhere(TIMEOUT, OVERDUE, (review, db) => (isOverdue(review) ? timeOut(db, review) : null), {
    order: sql`deadline desc`,
    stopping,
  });

const sweepUnreported = (stopping?: AbortSignal) => sweepWhere(TIMEOUT, UNREPORTED, markUnknown, { stopping });

const sweepUncollected = (stopping?: AbortSignal) =>
  sweepWhere(SYSTEM, UNCOLLECTED, (review, db) => reopenIfUncollected(db, review), { stopping });

/** A queue can lose people only by these, so its reviews are looked at again only after one. */
async function sweepUnreachable(stopping?: AbortSignal): Promise<void> {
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
  const due = await shortOfStaff(runtime().db);
  const complete = await sweepWhere(SYSTEM, due, (review, db) => escalateIfUnreachable(db, review), { stopping });
  if (complete) seen.count = count;
}

const SWEEPS = {
  "the sweep of deadlines": sweepDeadlines,
  "the sweep of unreported outcomes": sweepUnreported,
  "the sweep of uncollected work": sweepUncollected,
  "the sweep of unreachable reviews": sweepUnreachable,
};

/** Runs each sweep once. */
export async function sweep(): Promise<void> {
  for (const each of Object.values(SWEEPS)) await each();
}

/** Each sweep has a loop of its own, so a backlog in one holds up no other. Returns the stop. */
export function startSweeping(): () => Promise<void> {
  const stops = Object.entries(SWEEPS).map(([name, each]) => repeat(name, SWEEP_MS, each));
  return async () => void (await Promise.all(stops.map((stop) => stop())));
}
