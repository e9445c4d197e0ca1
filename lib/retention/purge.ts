import { and, eq, sql } from "drizzle-orm";
import type { Transaction } from "@/db/client";
import { audit, HAS_TEXT_WITHOUT_REVIEW, LAST_MOVED_AT, MAY_BE_PURGED, reviews } from "@/db/schema";
import { KINDS, type Kind } from "@/db/types";
import { eraseTexts } from "@/lib/audit/chain/erasures";
import { describeDuration } from "@/lib/base/duration";
import { repeat } from "@/lib/base/repeat";
import { runtime } from "@/lib/base/runtime";
import { SYSTEM } from "@/lib/base/system-actors";
import { forgetOldCharges } from "@/lib/reviews/store/charges";
import { purgeReviews } from "./purge-reviews";
import type { Retention } from "./settings";

const PURGE_MS = 60_000;
const BATCH = 200;
const OTHER_TEXTS_BATCH = 10_000;

const cutoffOf = (keepMs: number) => sql`now() - ${keepMs}::float8 * interval '1 millisecond'`;

/** Oldest first, from an index that holds only what is still to be purged. Replicas skip each other's rows. */
function lockDue(tx: Transaction, kind: Kind, keepMs: number) {
  const cutoff = cutoffOf(keepMs);
  // Only the audit has the time of every sort of ending. `offset 0` keeps the look-up on the review's own rows.
  const endedSince = sql`exists (
    select from (select action, at from audit where review_id = reviews.id offset 0) history
    where at > ${cutoff} and action in ('review.finished', 'review.rejected', 'review.expired', 'review.withdrawn'))`;
  return tx
    .select()
    .from(reviews)
    .where(and(MAY_BE_PURGED, eq(reviews.kind, kind), sql`${LAST_MOVED_AT} <= ${cutoff} and not ${endedSince}`))
    .orderBy(LAST_MOVED_AT)
    .limit(BATCH)
    .for("no key update", { skipLocked: true });
}

async function purgeBatch(tx: Transaction, kind: Kind, keepMs: number): Promise<number> {
  const rows = await lockDue(tx, kind, keepMs);
  await purgeReviews(tx, SYSTEM, rows, { retention: describeDuration(keepMs) });
  return rows.length;
}

/** A stop's note or an export's search may be about a review of any kind, so it is kept for the longest period. */
async function eraseOtherTexts(retention: Retention): Promise<void> {
  const keepMs = Math.max(...KINDS.map((kind) => retention[kind] ?? Infinity));
  if (keepMs === Infinity) return;
  const due = sql`id in (select id from ${audit}
    where ${HAS_TEXT_WITHOUT_REVIEW} and at <= ${cutoffOf(keepMs)} order by at limit ${OTHER_TEXTS_BATCH})`;
  await runtime().db.transaction((tx) => eraseTexts(tx, due));
}

/** Purges the reviews that ended longer ago than their kind is kept, and returns how many. */
export async function purge(retention: Retention, stopping?: AbortSignal): Promise<number> {
  const { db, log } = runtime();
  await forgetOldCharges(db);
  await eraseOtherTexts(retention);
  let total = 0;
  for (const kind of KINDS) {
    const keepMs = retention[kind];
    if (keepMs === undefined) continue;
    for (let count = BATCH; count === BATCH && !stopping?.aborted; total += count) {
      count = await db.transaction((tx) => purgeBatch(tx, kind, keepMs));
      if (count) log.info({ kind, count }, "review.purged");
    }
  }
  return total;
}

export const startPurging = (retention: Retention): (() => Promise<void>) =>
  repeat("the purge", PURGE_MS, (stopping) => purge(retention, stopping));
