import { and, eq, gt, lt, or } from "drizzle-orm";
import type { Transaction } from "@/db/client";
import { deliveries, reviews } from "@/db/schema";
import type { DeliveryRow } from "@/lib/notifications/types";
import { FOR_ATTENTION, fromNow, sameReader, schedule, WAITING } from "./deliveries";

/** So many notices go out one by one in any window, to each channel and recipient. */
export const FLOOD = 10;
const WINDOW_MS = 5 * 60_000;
const FIRST_DIGEST_MS = 60_000;

const DIGEST = eq(deliveries.reason, "digest");

const sentLately = (delivery: DeliveryRow) =>
  and(sameReader(delivery), eq(deliveries.state, "delivered"), gt(deliveries.attemptedAt, fromNow(-WINDOW_MS)));

async function openDigest(tx: Transaction, delivery: DeliveryRow): Promise<string | undefined> {
  const [open] = await tx
    .select()
    .from(deliveries)
    .where(and(sameReader(delivery), DIGEST, WAITING))
    .limit(1);
  if (open) return open.id;
  // A burst is reported soon. A flood that goes on is reported once a window.
  const delayMs = (await tx.$count(deliveries, and(sentLately(delivery), DIGEST))) ? WINDOW_MS : FIRST_DIGEST_MS;
  const { channelId, recipient } = delivery;
  const [digest] = await tx
    .insert(deliveries)
    .values({ channelId, recipient, reason: "digest", dueAt: fromNow(delayMs) })
    .returning();
  if (digest) await schedule(tx, digest, delayMs);
  return digest?.id;
}

/** A critical review, or one that could end before a digest is sent and read. */
async function cannotWait(tx: Transaction, { reviewId }: DeliveryRow): Promise<boolean> {
  const pressing = or(eq(reviews.priority, "critical"), lt(reviews.deadline, fromNow(2 * WINDOW_MS)));
  return reviewId !== null && (await tx.$count(reviews, and(eq(reviews.id, reviewId), pressing))) > 0;
}

/** Puts the notice into a digest if it is part of a flood. It runs in the channel's lane, so the count is exact. */
export async function gatherIfFlooded(tx: Transaction, delivery: DeliveryRow): Promise<boolean> {
  if ((await tx.$count(deliveries, and(sentLately(delivery), FOR_ATTENTION))) < FLOOD) return false;
  if (await cannotWait(tx, delivery)) return false;
  const digestId = await openDigest(tx, delivery);
  await tx.update(deliveries).set({ state: "gathered", digestId, detail: null }).where(eq(deliveries.id, delivery.id));
  return true;
}
