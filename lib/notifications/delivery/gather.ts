import { and, eq, gt, isNull, lt, ne, or, sql } from "drizzle-orm";
import type { Transaction } from "@/db/client";
import { deliveries, reviews } from "@/db/schema";
import type { DeliveryRow } from "@/lib/notifications/types";
import { FOR_ATTENTION, fromNow, IS_BEING_SENT, sameReader, WAITING } from "./deliveries";

/** So many notices go out one by one in any window, to each channel and recipient. */
export const FLOOD = 10;
const WINDOW_MS = 5 * 60_000;
const FIRST_DIGEST_MS = 60_000;

const DIGEST = eq(deliveries.reason, "digest");

const sentLately = (delivery: DeliveryRow) =>
  and(sameReader(delivery), eq(deliveries.state, "delivered"), gt(deliveries.attemptedAt, fromNow(-WINDOW_MS)));

/** Notices to one reader begin one after another, so that the count of them is exact. */
export async function lockReader(tx: Transaction, { channelId, recipient }: DeliveryRow): Promise<void> {
  await tx.execute(sql`select pg_advisory_xact_lock(hashtext(${`holdshort reader ${channelId} ${recipient}`}))`);
}

/** The id of the reader's next digest. */
export async function openDigest(tx: Transaction, delivery: DeliveryRow): Promise<string | undefined> {
  const [open] = await tx
    .select()
    .from(deliveries)
    .where(and(sameReader(delivery), DIGEST, WAITING, isNull(deliveries.leasedUntil)))
    .limit(1)
    // It must not be sent before this notice is in it.
    .for("no key update");
  if (open) return open.id;
  // A burst is reported soon. A flood that goes on is reported once a window.
  const delayMs = (await tx.$count(deliveries, and(sentLately(delivery), DIGEST))) ? WINDOW_MS : FIRST_DIGEST_MS;
  const { channelId, recipient } = delivery;
  const [digest] = await tx
    .insert(deliveries)
    .values({ channelId, recipient, reason: "digest", dueAt: fromNow(delayMs) })
    .returning();
  return digest?.id;
}

/** A critical review, or one that could end before a digest is sent and read. */
async function cannotWait(tx: Transaction, { reviewId }: DeliveryRow): Promise<boolean> {
  const pressing = or(eq(reviews.priority, "critical"), lt(reviews.deadline, fromNow(2 * WINDOW_MS)));
  return reviewId !== null && (await tx.$count(reviews, and(eq(reviews.id, reviewId), pressing))) > 0;
}

/** Whether the notice is part of a flood, and belongs in a digest. Call it after `lockReader`. */
export async function isFlooded(tx: Transaction, delivery: DeliveryRow): Promise<boolean> {
  const underWay = and(sameReader(delivery), IS_BEING_SENT, ne(deliveries.id, delivery.id));
  const count = await tx.$count(deliveries, and(or(sentLately(delivery), underWay), FOR_ATTENTION));
  return count >= FLOOD && !(await cannotWait(tx, delivery));
}
