import { and, eq, inArray, sql } from "drizzle-orm";
import type { Transaction } from "@/db/client";
import {
  audit,
  deliveries,
  LAST_MOVED_AT,
  MAY_BE_PURGED,
  modelCalls,
  payloads,
  reviews,
  webhookMessages,
} from "@/db/schema";
import { KINDS, type Kind } from "@/db/types";
import { auditRowOf } from "@/lib/audit/record";
import { describeDuration } from "@/lib/base/duration";
import { repeat } from "@/lib/base/repeat";
import { runtime } from "@/lib/base/runtime";
import { SYSTEM } from "@/lib/base/system-actors";
import { forgetOldCharges } from "@/lib/reviews/store/charges";
import { EMPTY_PAYLOAD, erased } from "./erase";
import type { Retention } from "./settings";

const PURGE_MS = 60_000;
const BATCH = 200;

/** Oldest first, from an index that holds only what is still to be purged. Replicas skip each other's rows. */
function lockDue(tx: Transaction, kind: Kind, keepMs: number) {
  const cutoff = sql`now() - ${keepMs}::float8 * interval '1 millisecond'`;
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

/** It never reads a payload, and sends no notice: a backlog of purges must not hold up a channel. */
async function purgeBatch(tx: Transaction, kind: Kind, keepMs: number): Promise<number> {
  const rows = await lockDue(tx, kind, keepMs);
  if (rows.length === 0) return 0;
  const ids = rows.map(({ id }) => id);
  await Promise.all(
    rows.map((row) =>
      tx
        .update(reviews)
        .set({ ...erased(row), purgedAt: sql`now()` })
        .where(eq(reviews.id, row.id)),
    ),
  );
  await tx.update(payloads).set(EMPTY_PAYLOAD).where(inArray(payloads.reviewId, ids));
  await tx.update(modelCalls).set({ reply: null, errors: [] }).where(inArray(modelCalls.reviewId, ids));
  const sent = tx.select({ id: deliveries.id }).from(deliveries).where(inArray(deliveries.reviewId, ids));
  await tx.delete(webhookMessages).where(inArray(webhookMessages.deliveryId, sent));
  const retention = describeDuration(keepMs);
  await tx
    .insert(audit)
    .values(
      rows.map(({ id, number, agent, tool }) =>
        auditRowOf(SYSTEM, { action: "review.purged", data: { number, agent, tool, retention } }, id),
      ),
    );
  return rows.length;
}

/** Purges the reviews that ended longer ago than their kind is kept, and returns how many. */
export async function purge(retention: Retention, stopping?: AbortSignal): Promise<number> {
  const { db, log } = runtime();
  await forgetOldCharges(db);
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
