// Channels that overlap each get a delivery of the same notice to the same person. One of these twins is sent: that of
// the oldest channel, or the next one's if that attempt fails.
import { and, eq, gt, isNull, type SQL, sql } from "drizzle-orm";
import type { Queryable, Transaction } from "@/db/client";
import { deliveries } from "@/db/schema";
import type { DeliveryRow } from "@/lib/notifications/types";
import { IS_BEING_SENT } from "./deliveries";

/** Longer than an attempt can last. A held delivery looks again after it, in case its twin ended without a word. */
export const TWIN_WAIT_MS = 60_000;

/** Twins are stored by one transaction, and so share their time. Null for a delivery that can have none. */
function sameNotice({ createdAt, recipient, reason, auditId, reviewId }: DeliveryRow): SQL | null {
  if (recipient === null || auditId === null) return null;
  const same = and(
    eq(deliveries.createdAt, createdAt),
    eq(deliveries.recipient, recipient),
    eq(deliveries.reason, reason),
    eq(deliveries.auditId, auditId),
    reviewId === null ? isNull(deliveries.reviewId) : eq(deliveries.reviewId, reviewId),
  );
  return same ?? null;
}

/** Whether a twin has been `sent`, or has its turn `first`. It locks them all, in the order that `closeWaiting` does. */
export async function twinState(tx: Transaction, delivery: DeliveryRow): Promise<"sent" | "first" | null> {
  const same = sameNotice(delivery);
  if (!same) return null;
  const rows = await tx
    .select({ number: deliveries.number, state: deliveries.state, isSending: IS_BEING_SENT })
    .from(deliveries)
    .where(same)
    .orderBy(deliveries.number)
    .for("no key update");
  const twins = rows.filter(({ number }) => number !== delivery.number);
  if (twins.some(({ state }) => state === "delivered" || state === "gathered")) return "sent";
  const goesFirst = twins.some((twin) => twin.isSending || (twin.state === "queued" && twin.number < delivery.number));
  return goesFirst ? "first" : null;
}

/** Has the twins that were held for this delivery look again. */
export async function releaseTwins(db: Queryable, delivery: DeliveryRow): Promise<void> {
  const same = sameNotice(delivery);
  if (!same) return;
  const held = and(same, eq(deliveries.state, "queued"), gt(deliveries.dueAt, sql`now()`));
  await db.update(deliveries).set({ dueAt: sql`now()` }).where(held);
}
