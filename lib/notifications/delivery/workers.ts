import { and, inArray, isNull, lt, not, sql } from "drizzle-orm";
import { channels, deliveries } from "@/db/schema";
import { repeat } from "@/lib/base/repeat";
import { runtime } from "@/lib/base/runtime";
import { startJobs } from "@/lib/jobs/run";
import { deliveryJob } from "./deliver";
import { WAITING } from "./deliveries";
import { sweepHeads } from "./heads";
import { linkJob } from "./mail-link";
import { sweepReminders } from "./remind";

const FEWEST_WORKERS = 4;
const PRUNE_BATCH = 10_000;

/** Keeps the log to 30 days. The deliveries of a pending review stay, since they say who must hear of its end. */
export async function pruneDeliveries(): Promise<void> {
  const { db } = runtime();
  const settled = sql`not exists (select from reviews where reviews.id = deliveries.review_id and status = 'pending')`;
  const old = and(lt(deliveries.createdAt, sql`now() - interval '30 days'`), not(WAITING), settled);
  const batch = db.select({ id: deliveries.id }).from(deliveries).where(old).limit(PRUNE_BATCH);
  await db.delete(deliveries).where(inArray(deliveries.id, batch));
}

/**
 * Sends deliveries and reminders, and returns the stop. There are no workers until there is a channel, and from then
 * on at least one for each channel, so however many of them hang, the others still have theirs.
 */
export function startDelivering(): () => Promise<void> {
  const stopGroups: (() => Promise<void>)[] = [];
  let workers = 0;

  async function addWorkers(): Promise<void> {
    const needed = await runtime().db.$count(channels, isNull(channels.deletedAt));
    if (needed <= workers) return;
    // Doubling keeps the groups few, for each has connections of its own.
    const concurrency = Math.max(FEWEST_WORKERS, workers, needed - workers);
    stopGroups.push(await startJobs([{ concurrency, jobs: [deliveryJob, linkJob] }]));
    workers += concurrency;
  }

  const stopSweeps = [
    repeat("the start of delivery workers", 1000, addWorkers),
    repeat("the sweep of reminders", 1000, sweepReminders),
    repeat("the sweep of audit heads", 5000, sweepHeads),
    repeat("the pruning of deliveries", 60_000, pruneDeliveries),
  ];
  return async () => {
    await Promise.all(stopSweeps.map((stop) => stop()));
    await Promise.all(stopGroups.map((stop) => stop()));
  };
}
