import { and, eq, inArray, lt, not, sql } from "drizzle-orm";
import { channels, deliveries } from "@/db/schema";
import { repeat } from "@/lib/base/repeat";
import { runtime } from "@/lib/base/runtime";
import { startFollowing } from "@/lib/events/follow";
import { startJobs } from "@/lib/jobs/run";
import { emailDriver } from "@/lib/notifications/drivers/email/driver";
import { WAITING } from "./deliveries";
import { notificationFollower } from "./follower";
import { sweepHeads } from "./heads";
import { linkJob } from "./mail-link";
import { sweepReminders } from "./remind";
import { startSending } from "./send-due";

const PRUNE_BATCH = 10_000;

/** Keeps the log to 30 days. The deliveries of a pending review stay, since they say who must hear of its end. */
export async function pruneDeliveries(): Promise<void> {
  const { db } = runtime();
  const settled = sql`not exists (select from reviews where reviews.id = deliveries.review_id and status = 'pending')`;
  const old = and(lt(deliveries.createdAt, sql`now() - interval '30 days'`), not(WAITING), settled);
  const batch = db.select({ id: deliveries.id }).from(deliveries).where(old).limit(PRUNE_BATCH);
  await db.delete(deliveries).where(inArray(deliveries.id, batch));
}

/** Queues and sends deliveries, and returns the stop. */
export function startDelivering(): () => Promise<void> {
  let stopMailingLinks: (() => Promise<void>) | undefined;

  /** Job workers hold connections, so they start only once there is an email channel. */
  async function startMailingLinks(): Promise<void> {
    if (stopMailingLinks || !(await runtime().db.$count(channels, eq(channels.type, emailDriver.type)))) return;
    stopMailingLinks = await startJobs([{ concurrency: 2, jobs: [linkJob] }]);
  }

  const stops = [
    startFollowing(notificationFollower),
    startSending(),
    repeat("the start of the workers for links", 1000, startMailingLinks),
    repeat("the sweep of reminders", 1000, sweepReminders),
    repeat("the sweep of audit heads", 5000, sweepHeads),
    repeat("the pruning of deliveries", 60_000, pruneDeliveries),
  ];
  return async () => {
    await Promise.all(stops.map((stop) => stop()));
    await stopMailingLinks?.();
  };
}
