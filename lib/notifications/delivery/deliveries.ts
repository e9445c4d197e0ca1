import { and, eq, inArray, isNull, ne, type SQL, sql } from "drizzle-orm";
import type { Queryable } from "@/db/client";
import { deliveries } from "@/db/schema";
import type { IssuedLink } from "@/lib/accounts/types";
import { enqueue } from "@/lib/jobs/enqueue";
import { ATTENTION_REASONS, type DeliveryRow } from "@/lib/notifications/types";

export const DELIVERY_JOB = "deliver";

/** A job is for one attempt. It does nothing if the delivery has moved on, so a spare job is harmless. */
export type DeliveryJob = Pick<DeliveryRow, "id" | "attempts">;

export type NewDelivery = Pick<DeliveryRow, "channelId" | "recipient" | "reason" | "reviewId" | "auditId">;

/** How a delivery ends without being sent. */
export interface Closure {
  state: "failed" | "dropped";
  detail: string;
}

export const WAITING = inArray(deliveries.state, ["queued", "retrying"]);
export const FOR_ATTENTION = inArray(deliveries.reason, ATTENTION_REASONS);

export const isForAttention = (reason: string): boolean => (ATTENTION_REASONS as readonly string[]).includes(reason);

/** The mail of an account's link is only logged as a delivery. It has a job of its own, which alone holds the link. */
export const isLink = (reason: string): reason is IssuedLink["purpose"] =>
  reason === "invitation" || reason === "reset";

export const fromNow = (ms: number): SQL => sql`now() + ${ms}::float8 * interval '1 millisecond'`;

export const sameReader = ({ channelId, recipient }: Pick<DeliveryRow, "channelId" | "recipient">): SQL | undefined =>
  and(
    eq(deliveries.channelId, channelId),
    recipient === null ? isNull(deliveries.recipient) : eq(deliveries.recipient, recipient),
  );

/** Each channel has a lane, so it takes one worker at most, and no two replicas send for it at once. */
export const schedule = (
  db: Queryable,
  { id, attempts, channelId }: DeliveryJob & { channelId: string },
  delayMs = 0,
): Promise<void> => enqueue(db, DELIVERY_JOB, { id, attempts }, { lane: `channel ${channelId}`, delayMs });

export async function addDeliveries(db: Queryable, wanted: NewDelivery[]): Promise<void> {
  if (!wanted.length) return;
  for (const row of await db.insert(deliveries).values(wanted).returning()) await schedule(db, row);
}

/** What a disabled channel missed has failed, and so can be retried once it is enabled. */
export const closureFor = (channel: { deletedAt: unknown }): Closure =>
  channel.deletedAt
    ? { state: "dropped", detail: "The channel was deleted." }
    : { state: "failed", detail: "The channel was disabled." };

/** Ends all that waits for a channel, or all that waits to tell people of a review. */
export async function closeWaiting(
  db: Queryable,
  scope: { channelId: string } | { reviewId: string },
  closure: Closure,
): Promise<void> {
  const inScope =
    "channelId" in scope
      ? eq(deliveries.channelId, scope.channelId)
      : and(eq(deliveries.reviewId, scope.reviewId), ne(deliveries.reason, "changed"));
  // Locked in one order, since a channel's deliveries and a review's may be closed at the same moment.
  const waiting = db
    .select({ id: deliveries.id })
    .from(deliveries)
    .where(and(inScope, WAITING))
    .orderBy(deliveries.number)
    .for("no key update");
  await db.update(deliveries).set(closure).where(inArray(deliveries.id, waiting));
}
