import { and, count, eq, gt, isNotNull, isNull, notExists, type SQL, type SQLWrapper, sql } from "drizzle-orm";
import type { Queryable } from "@/db/client";
import { audit, auditSeals, channels, deliveries, followers, reviews, sealerProgress } from "@/db/schema";
import { WAITING } from "@/lib/notifications/delivery/deliveries";

const secondsSince = (time: SQLWrapper): SQL<number> =>
  sql`greatest(0, extract(epoch from now() - ${time}))`.mapWith(Number);

const pendingReviews = (db: Queryable) =>
  db
    .select({
      queue: reviews.queue,
      priority: reviews.priority,
      count: count(),
      oldestSeconds: secondsSince(sql`min(${reviews.createdAt})`),
      overdueSeconds: secondsSince(sql`min(${reviews.deadline})`),
    })
    .from(reviews)
    .where(sql`status = 'pending'`)
    .groupBy(reviews.queue, reviews.priority);

const waitingDeliveries = (db: Queryable) =>
  db
    .select({ count: count(), oldestSeconds: secondsSince(sql`min(${deliveries.createdAt})`) })
    .from(deliveries)
    .where(WAITING);

async function sealingLag(db: Queryable): Promise<number> {
  const [progress] = await db.select({ settledId: sealerProgress.settledId }).from(sealerProgress);
  const from = progress?.settledId ?? 0;
  const seal = db
    .select()
    .from(auditSeals)
    .where(and(eq(auditSeals.auditId, audit.id), gt(auditSeals.auditId, from)));
  const [oldest] = await db
    .select({ seconds: secondsSince(audit.at) })
    .from(audit)
    .where(and(gt(audit.id, from), notExists(seal)))
    .orderBy(audit.id)
    .limit(1);
  return oldest?.seconds ?? 0;
}

const followerLag = (db: Queryable) =>
  db
    .select({
      rows: sql`greatest(0, (select max(position) from ${auditSeals}) - min(${followers.position}))`.mapWith(Number),
    })
    .from(followers);

/** The work that the whole install has outstanding. Each part reads an index of open work, and none reads history. */
export async function readBacklog(db: Queryable) {
  const pending = await pendingReviews(db);
  const [waiting] = await waitingDeliveries(db);
  return {
    pending,
    overdueSeconds: Math.max(0, ...pending.map((group) => group.overdueSeconds)),
    unknownOutcomes: await db.$count(reviews, sql`outcome_status = 'unknown'`),
    waitingDeliveries: waiting?.count ?? 0,
    oldestDeliverySeconds: waiting?.oldestSeconds ?? 0,
    failingChannels: await db.$count(channels, and(isNotNull(channels.failingSince), isNull(channels.disabledAt))),
    followerLagRows: (await followerLag(db))[0]?.rows ?? 0,
    sealingLagSeconds: await sealingLag(db),
  };
}

export type Backlog = Awaited<ReturnType<typeof readBacklog>>;
