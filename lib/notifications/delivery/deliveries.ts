import { and, eq, inArray, isNull, ne, type SQL, sql } from "drizzle-orm";
import type { Queryable } from "@/db/client";
import { deliveries } from "@/db/schema";
import type { IssuedLink } from "@/lib/accounts/types";
import { ATTENTION_REASONS, type DeliveryRow } from "@/lib/notifications/types";

export type NewDelivery = Pick<DeliveryRow, "channelId" | "recipient" | "reason" | "reviewId" | "auditId"> &
  Partial<Pick<DeliveryRow, "priority" | "state" | "detail" | "dueAt">>;

/** How a delivery ends without being sent. */
export interface Closure {
  state: "failed" | "dropped";
  detail: string;
}

export const ENDED_FIRST: Closure = { state: "dropped", detail: "The review ended first." };
export const REOPENED_FIRST: Closure = { state: "dropped", detail: "The review was reopened first." };

export const WAITING = sql`${deliveries.state} in ('queued', 'retrying')`;
export const isWaiting = ({ state }: Pick<DeliveryRow, "state">): boolean => state === "queued" || state === "retrying";

/** Only for a notice to people, whose attempt is marked as it begins. */
export const IS_BEING_SENT = sql<boolean | null>`(${WAITING} and leased_until > now() and attempted_at >= due_at)`;
export const FOR_ATTENTION = inArray(deliveries.reason, ATTENTION_REASONS);

export const isForAttention = (reason: string): boolean => (ATTENTION_REASONS as readonly string[]).includes(reason);

/** The mail of an account's link is only logged as a delivery. It has a job of its own, which alone holds the link. */
export const isLink = (reason: string): reason is IssuedLink["purpose"] =>
  reason === "invitation" || reason === "reset";

export const fromNow = (ms: number): SQL => sql`now() + ${ms}::float8 * interval '1 millisecond'`;

/** The deliveries of one review to one reader form a line, and are sent in the order of their numbers. */
export const sameLine = (delivery: Pick<DeliveryRow, "channelId" | "recipient" | "reviewId">): SQL | undefined =>
  and(sameReader(delivery), sql`${deliveries.reviewId} = ${delivery.reviewId}`);

export const sameReader = ({ channelId, recipient }: Pick<DeliveryRow, "channelId" | "recipient">): SQL | undefined =>
  and(
    eq(deliveries.channelId, channelId),
    recipient === null ? isNull(deliveries.recipient) : eq(deliveries.recipient, recipient),
  );

/** Numbers them in the order given. */
export async function addDeliveries(db: Queryable, wanted: NewDelivery[]): Promise<void> {
  if (!wanted.length) return;
  await db.execute(sql`
    insert into deliveries (channel_id, recipient, reason, review_id, audit_id, priority, state, detail, due_at)
    select "channelId", recipient, reason, "reviewId", "auditId", coalesce(priority, 'high'), coalesce(state, 'queued'),
      detail, greatest("dueAt", date_trunc('milliseconds', now()))
    from rows from (json_to_recordset(${JSON.stringify(wanted)}::text::json) as ("channelId" uuid, recipient text, reason text,
      "reviewId" uuid, "auditId" bigint, priority level, state text, detail text, "dueAt" timestamptz)) with ordinality
    order by ordinality`);
}

/** What a disabled channel missed has failed, and so can be retried once it is enabled. */
export const closureFor = (channel: { deletedAt: unknown }): Closure =>
  channel.deletedAt
    ? { state: "dropped", detail: "The channel was deleted." }
    : { state: "failed", detail: "The channel was disabled." };

/** Ends all that waits for a channel, or all that waits to tell people of these reviews. */
export async function closeWaiting(
  db: Queryable,
  scope: { channelId: string } | { reviewIds: string[] },
  closure: Closure,
): Promise<void> {
  const inScope =
    "channelId" in scope
      ? eq(deliveries.channelId, scope.channelId)
      : and(inArray(deliveries.reviewId, scope.reviewIds), ne(deliveries.reason, "changed"));
  // Locked in one order, since a channel's deliveries and a review's may be closed at the same moment.
  const waiting = db
    .select({ id: deliveries.id })
    .from(deliveries)
    .where(and(inScope, WAITING))
    .orderBy(deliveries.number)
    .for("no key update");
  await db.update(deliveries).set(closure).where(inArray(deliveries.id, waiting));
}
