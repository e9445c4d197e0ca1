import type { Queryable, Transaction } from "@/db/client";
import type { Caller } from "@/lib/base/actors";
import { giveWay } from "@/lib/base/give-way";
import { runtime } from "@/lib/base/runtime";
import type { Policy } from "@/lib/policy/compile";
import { withinLimits } from "@/lib/policy/limits";
import { approvalByGrant, endIfToolChanged, grantsAround } from "@/lib/reviews/core/grants";
import { findStop, rejectionByStop } from "@/lib/reviews/core/stops";
import { type Applied, applyTransition, logTransition, type Transition } from "@/lib/reviews/core/transition";
import { underAgentLock } from "@/lib/reviews/store/agent-lock";
import { recordCharges, usageReader } from "@/lib/reviews/store/charges";
import type { StoredReview } from "@/lib/reviews/store/read-review";
import { insertReview } from "@/lib/reviews/store/write-review";
import { creation, type NewReview } from "./new-review";

/** A post that has passed its checks. */
export interface Prepared {
  policy: Policy;
  isStopped: boolean;
  /** Its review, routed as if every limit had room. */
  review: NewReview;
  /** The same, with these rules standing aside. */
  without(reached: ReadonlyMap<string, string>): NewReview;
}

/** Its review, routed by what the agent has used of each limit at `now`. */
export const routeWithinLimits = (
  db: Queryable,
  { policy, review, without }: Prepared,
  now = review.now,
): Promise<NewReview> =>
  withinLimits((reached) => (reached.size ? without(reached) : review), usageReader(db, policy, review.row.agent, now));

type Insert = (db: Queryable, review: NewReview, decided?: Transition | null) => Promise<Applied | null>;

/** The agent's lock is held from the reading of its usage to the commit, so no two posts on any replicas take the same room. */
async function insertCounted(tx: Transaction, now: Date, prepared: Prepared, insert: Insert): Promise<Applied | null> {
  const review = await routeWithinLimits(tx, prepared, now);
  const grants = review.match.grantable ? await grantsAround(tx, review) : [];
  const applied = await insert(tx, review, await approvalByGrant(tx, review, review, grants));
  if (!applied) return null;
  await recordCharges(tx, review.row, review.match.charges, now);
  await endIfToolChanged(tx, review, grants);
  return applied;
}

/** Stores a new review with whatever decides it at once. Returns null if a request with the same key got there first. */
export async function storeNew(
  caller: Caller,
  body: Uint8Array,
  prepared: Prepared,
  { attemptId, traceparent }: { attemptId?: string; traceparent: string | null },
): Promise<StoredReview | null> {
  const { db } = runtime();
  const original = Buffer.from(body.buffer, body.byteOffset, body.byteLength);
  const insert: Insert = (on, { row, payload, now, forwardTo }, decided) =>
    applyTransition(
      on,
      { row: traceparent ? { ...row, traceparent } : row, payload, now },
      creation(caller, row, forwardTo, attemptId, decided),
      (to, review, events) => insertReview(to, review, original, events),
    );
  const { review } = prepared;
  const { row, match } = review;
  const stop = prepared.isStopped && row.tool !== null ? await findStop(db, row.agent, row.sessionId) : null;
  const isCounted = match.charges.length > 0 || (match.grantable !== null && row.sessionId !== null);
  await giveWay(body.length);
  const applied = isCounted
    ? await underAgentLock(row.agent, (tx, now) => insertCounted(tx, now, prepared, insert))
    : await insert(db, review, stop && rejectionByStop(review, stop));
  for (const step of applied?.steps ?? []) logTransition(...step);
  return applied?.review ?? null;
}
