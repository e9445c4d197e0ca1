import { and, eq, sql } from "drizzle-orm";
import type { Transaction } from "@/db/client";
import { reminders, reviews } from "@/db/schema";
import { logFailure } from "@/lib/base/log-failure";
import { runtime } from "@/lib/base/runtime";
import { enabledChannels, isRouted, type RoutedChannel } from "@/lib/notifications/channels/routes";
import { addDeliveries } from "./deliveries";
import { latestAuditIds, recipientsOf } from "./queue";

const BATCH = 200;

/** A quarter of its time is left, and an hour at most. The bounds on the deadline keep to the index of due reviews. */
const DUE = sql`
  status = 'pending' and deadline > now() and deadline <= now() + interval '1 hour'
  and deadline <= now() + timeout_ms / 4 * interval '1 millisecond'
  and not exists (select from reminders where review_id = reviews.id and reminders.deadline = reviews.deadline)`;

async function remind(tx: Transaction, id: string, channels: RoutedChannel[]): Promise<void> {
  const [review] = await tx
    .select()
    .from(reviews)
    .where(and(eq(reviews.id, id), DUE))
    .for("no key update");
  if (!review) return;
  const { deadline } = review;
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
  const [auditId = null] = await latestAuditIds(
    tx,
    review,
    ["review.created", "review.escalated", "review.reopened", "review.revoked"],
    1,
  );
  const reason = "reminder";
  for (const channel of channels.filter((channel) => isRouted(channel, review))) {
    const recipients = await recipientsOf(tx, channel, { reason, review, told: [] });
    await addDeliveries(
      tx,
      recipients.map((recipient) => ({ channelId: channel.id, recipient, reason, reviewId: id, auditId })),
    );
  }
}

/** Reminds once of each deadline, however many replicas sweep. */
export async function sweepReminders(stopping?: AbortSignal): Promise<void> {
  const { db } = runtime();
  const channels = (await enabledChannels(db)).filter(({ driver }) => driver.wants === "attention");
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
