import { and, exists, type SQL, sql } from "drizzle-orm";
import { z } from "zod";
import { reviews } from "@/db/schema";
import { authorize } from "@/lib/access/permissions";
import type { UserActor } from "@/lib/access/types";
import { pageQuery, toPage } from "@/lib/paging";
import { parseInput } from "@/lib/parse-input";
import { runtime } from "@/lib/runtime";
import { after, ORDER_BY, positionIn, type Sort } from "./order";
import { presentHead } from "./present";
import { databaseNow, found, visibleTo } from "./stored";
import { QUEUE_VIEWS, type QueuePage, type QueueView } from "./types";

const VIEWS: Record<QueueView, { where: SQL; sort: Sort }> = {
  open: { where: sql`status = 'pending'`, sort: "priority" },
  halted: { where: sql`halting and status in ('rejected', 'expired', 'withdrawn')`, sort: "newest" },
  closed: { where: sql`status <> 'pending'`, sort: "newest" },
};

const queueQuery = z.object({ view: z.enum(QUEUE_VIEWS).default("open"), ...pageQuery });

export async function readQueue(user: UserActor, input: unknown): Promise<QueuePage> {
  authorize(user, "review.read");
  const { view, limit, cursor } = parseInput(queueQuery, input);
  const { db } = runtime();
  const { where, sort } = VIEWS[view];
  const visible = visibleTo(user);
  const [rows, totals] = await Promise.all([
    db
      .select()
      .from(reviews)
      .where(and(visible, where, after(sort, cursor)))
      .orderBy(...ORDER_BY[sort])
      .limit(limit + 1),
    db
      .select({
        open: db.$count(reviews, and(visible, VIEWS.open.where)),
        halted: db.$count(reviews, and(visible, VIEWS.halted.where)),
        used: exists(db.select({ id: reviews.id }).from(reviews).where(visible)).mapWith(Boolean),
        now: databaseNow,
      })
      .from(sql`(select 1) as one`),
  ]);
  const { open, halted, used, now } = found(totals);
  const page = toPage(
    rows,
    limit,
    (row) => positionIn(sort, row),
    (row) => presentHead(user, row),
  );
  return { ...page, counts: { open, halted }, used, now: now.toISOString() };
}
