import { and, desc, eq, inArray, sql } from "drizzle-orm";
import type { Transaction } from "@/db/client";
import { audit, reminders, reviews } from "@/db/schema";
import { logFailure } from "@/lib/base/log-failure";
import { runtime } from "@/lib/base/runtime";
import { readUnfollowed } from "@/lib/events/follow";
import { type EnabledChannel, enabledChannels, passesFilter } from "@/lib/notifications/channels/filters";
import { addDeliveries } from "./deliveries";
import { recipientsOf } from "./follower";

const BATCH = 200;
const SETS_DEADLINE = ["review.created", "review.escalated", "review.reopened", "review.revoked"];

/** A quarter of its time is left, and an hour at most. The bounds on the deadline keep to the index of due reviews. */
const DUE = sql`
  status = 'pending' and deadline > now() and deadline <= now() + interval '1 hour'
  and deadline <= now() + timeout_ms / 4 * interval '1 millisecond'
  and not exists (select from reminders where review_id = reviews.id and reminders.deadline = reviews.deadline)`;

async function remind(tx: Transaction, id: string, channels: EnabledChannel[]): Promise<void> {
  const [review] = await tx
    .select()
    .from(reviews)
    .where(and(eq(reviews.id, id), DUE))
    .for("no key update");
  if (!review) return;
  // The reminder waits for the follower, or it would overtake the notice of the review's arrival.
  if ((await readUnfollowed(tx, "notifications", id)).length) return;
  const { deadline, priority } = review;
  // Another replica may have reminded while this one waited for the lock.
  const claimed = await tx
    .insert(reminders)
    .values({ reviewId: id, deadline })
    .onConflictDoUpdate({
      target: reminders.reviewId,
      set: { deadline },
      setWhere: sql`reminders.deadline <> excluded.deadline`,
    })
    .returning();
  if (!claimed.length) return;
  const [cause] = await tx
    .select({ id: audit.id })
    .from(audit)
    .where(and(eq(audit.reviewId, id), inArray(audit.action, SETS_DEADLINE)))
    .orderBy(desc(audit.id))
    .limit(1);
  const auditId = cause?.id ?? null;
  const reason = "reminder";
  for (const channel of channels.filter((channel) => passesFilter(channel, review))) {
    const recipients = await recipientsOf(tx, channel, { reason, review });
    await addDeliveries(
      tx,
      recipients.map((recipient) => ({ channelId: channel.id, recipient, reason, reviewId: id, auditId, priority })),
    );
  }
}

/** Reminds once of each deadline, however many replicas sweep. */
export async function sweepReminders(stopping?: AbortSignal): Promise<void> {
  const { db } = runtime();
  const channels = (await enabledChannels(db)).filter(({ driver }) => !driver.events);
  if (!channels.length) return;
  for (const { id } of await db
    .select({ id: reviews.id })
    .from(reviews)
    .where(DUE)
    .orderBy(reviews.deadline)
    .limit(BATCH)) {
    if (stopping?.aborted) return;
    await db.transaction((tx) => remind(tx, id, channels)).catch((error) => logFailure(`the reminder of ${id}`, error));
  }
}
