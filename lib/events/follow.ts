// The audit is the outbox. A change writes only its audit rows, and whatever must follow from it is done by a follower,
// which reads those rows in their sealed order. Its cursor is stored with its work, so each row is handled once.
import { and, eq, gt, isNull, lte, or, sql } from "drizzle-orm";
import type { Queryable, Transaction } from "@/db/client";
import { audit, auditSeals, followers, reviews } from "@/db/schema";
import type { Standing } from "@/db/types";
import { repeat } from "@/lib/base/repeat";
import { runtime } from "@/lib/base/runtime";
import type { ReviewRow } from "@/lib/reviews/store/read-review";
import type { EventType } from "./types";

const POLL_MS = 100;
const BATCH = 1000;

type Name = typeof followers.$inferSelect.name;

/** An audit row about a review. A write can have several, such as a post that the policy decides at once. */
export interface Followed {
  auditId: number;
  at: Date;
  action: EventType;
  /** The review as it is now, which may be after later writes. */
  review: Pick<ReviewRow, "id" | "agent" | "kind" | "status" | "version" | "queue">;
  /** Where the whole write left the review. */
  after: Standing;
  /** Only on the write's last row: where the review stood before, or null if it is new. */
  before?: Standing | null;
}

export interface Follower {
  name: Name;
  /** Stores the work that a stretch of rows calls for, and calls no network. `read` is left uncalled if nothing could follow. */
  follow(tx: Transaction, read: () => Promise<Followed[]>): Promise<void>;
}

const LAST_SEALED = sql`(select coalesce(max(position), 0) from ${auditSeals})`.mapWith(Number);

const { id, agent, kind, status, version, queue } = reviews;
const COLUMNS = {
  auditId: audit.id,
  at: audit.at,
  action: sql<EventType>`${audit.action}`,
  standing: audit.standing,
  review: { id, agent, kind, status, version, queue },
};

/** A row with no standing calls for no work. That is so for a purge, and for all that an earlier release wrote. */
const toFollowed = (rows: (Omit<Followed, "after"> & Pick<typeof audit.$inferSelect, "standing">)[]): Followed[] =>
  rows.flatMap(({ standing, ...row }) => {
    if (!standing) return [];
    const { was, ...after } = standing;
    return { ...row, after, before: was && { ...after, ...was } };
  });

const readSealed = (tx: Transaction, from: number, to: number) =>
  tx
    .select(COLUMNS)
    .from(auditSeals)
    .innerJoin(audit, eq(audit.id, auditSeals.auditId))
    .innerJoin(reviews, eq(reviews.id, audit.reviewId))
    .where(and(gt(auditSeals.position, from), lte(auditSeals.position, to)))
    .orderBy(auditSeals.position)
    .then(toFollowed);

/** The rows of one review that the follower has yet to handle. */
export const readUnfollowed = (db: Queryable, name: Name, reviewId: string): Promise<Followed[]> =>
  db
    .select(COLUMNS)
    .from(audit)
    .innerJoin(reviews, eq(reviews.id, audit.reviewId))
    .innerJoin(followers, eq(followers.name, name))
    .leftJoin(auditSeals, eq(auditSeals.auditId, audit.id))
    .where(
      and(eq(audit.reviewId, reviewId), or(isNull(auditSeals.position), gt(auditSeals.position, followers.position))),
    )
    .then(toFollowed);

/** Keeps the follower from working until the transaction ends. */
export async function pauseFollower(tx: Transaction, name: Name): Promise<void> {
  await tx.select().from(followers).where(eq(followers.name, name)).for("update");
}

/** Says whether more rows are waiting. One replica has the turn, and the others do nothing. */
async function followBatch(tx: Transaction, follower: Follower): Promise<boolean> {
  const own = eq(followers.name, follower.name);
  // Before a new table has statistics, the planner would read all of the history for each batch.
  await tx.execute(sql`select set_config('enable_hashjoin', 'off', true), set_config('enable_mergejoin', 'off', true)`);
  const [cursor] = await tx
    .select({ from: followers.position, last: LAST_SEALED })
    .from(followers)
    .where(own)
    .for("update", { skipLocked: true });
  if (!cursor || cursor.from >= cursor.last) return false;
  const to = Math.min(cursor.from + BATCH, cursor.last);
  await follower.follow(tx, () => readSealed(tx, cursor.from, to));
  await tx.update(followers).set({ position: to }).where(own);
  return to < cursor.last;
}

/** Handles all that has been sealed, unless another replica is doing so. Idle, it costs two index look-ups. */
export async function catchUp(follower: Follower, stopping?: AbortSignal): Promise<void> {
  const { db } = runtime();
  let isBehind = (await db.$count(followers, sql`name = ${follower.name} and position < ${LAST_SEALED}`)) > 0;
  while (isBehind && !stopping?.aborted) isBehind = await db.transaction((tx) => followBatch(tx, follower));
}

/** Returns the stop. */
export const startFollowing = (follower: Follower): (() => Promise<void>) =>
  repeat(`the follower for ${follower.name}`, POLL_MS, (stopping) => catchUp(follower, stopping));
