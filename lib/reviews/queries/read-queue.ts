import { and, eq, exists, inArray, type SQL, sql } from "drizzle-orm";
import { z } from "zod";
import { PENDING, reviews } from "@/db/schema";
import type { UserActor } from "@/lib/base/actors";
import { timedCache } from "@/lib/base/cache";
import { pageQuery, toPage } from "@/lib/base/input/paging";
import { parseInput } from "@/lib/base/input/parse-input";
import { MAX_PAGE_SIZE } from "@/lib/base/limits";
import { authorize } from "@/lib/base/permissions";
import { runtime } from "@/lib/base/runtime";
import { reachOf } from "@/lib/credentials/holds";
import { presentHead } from "@/lib/reviews/core/present";
import { reviewFilters, SORTS, type Sort } from "@/lib/reviews/filters";
import { whereFiltered } from "@/lib/reviews/store/filters";
import { ORDER_BY, positionIn } from "@/lib/reviews/store/order";
import { databaseNow, found } from "@/lib/reviews/store/read-review";
import { selectPage } from "@/lib/reviews/store/select-page";
import { atAnyStage } from "@/lib/reviews/store/stages";
import { visibleTo } from "@/lib/reviews/store/visible";
import { QUEUE_VIEWS, type QueuePage, type QueueView } from "@/lib/reviews/types";

const PENDING_VIEWS: QueueView[] = ["open", "mine", "due", "escalated"];

/** Counting takes as long as the count is large, so from here on a count may be a few seconds old. */
const LARGE_COUNT = 1000;
const largeCounts = timedCache<{ total: number }>("large counts", { ttl: 3000, max: 1000 });

const viewsOf = (user: UserActor): Record<QueueView, { where: SQL | undefined; sort: Sort }> => ({
  open: { where: PENDING, sort: "priority" },
  mine: { where: and(PENDING, eq(reviews.assigneeId, user.id), sql`assigned_until > now()`), sort: "priority" },
  due: { where: and(PENDING, sql`deadline < now() + interval '1 hour'`), sort: "deadline" },
  escalated: { where: and(PENDING, sql`escalated`), sort: "priority" },
  unknown: { where: sql`outcome_status = 'unknown'`, sort: "oldest" },
  halted: { where: sql`halting and status <> 'pending'`, sort: "newest" },
  closed: { where: sql`status <> 'pending'`, sort: "newest" },
  all: { where: undefined, sort: "newest" },
});

const queueQuery = reviewFilters.extend({
  view: z.enum(QUEUE_VIEWS).default("open"),
  sort: z.enum(SORTS).optional(),
  /** Narrows the listing to the reviews with these numbers, which are separated by commas. */
  among: z
    .string()
    .transform((numbers) => numbers.split(",").map(Number))
    .pipe(z.array(z.int32()).max(MAX_PAGE_SIZE))
    .optional(),
  ...pageQuery,
});

/** The counts are of whole views, whatever the filters. */
export async function readQueue(user: UserActor, input: unknown): Promise<QueuePage> {
  authorize(user, "review.read");
  const query = parseInput(queueQuery, input);
  const { view, limit } = query;
  const { db } = runtime();
  const views = viewsOf(user);
  const visible = visibleTo(user);
  const among = query.among && inArray(reviews.number, query.among);
  const { where, order } = selectPage(and(visible, views[view].where, among, whereFiltered(user, query)), {
    ...query,
    sort: query.sort ?? views[view].sort,
    pending: PENDING_VIEWS.includes(view),
  });
  const counted = (name: QueueView) => and(visible, views[name].where);
  const count = (name: QueueView) =>
    sql`(select count(*) from (select from ${reviews} where ${counted(name)} limit ${LARGE_COUNT}) as first)`.mapWith(
      Number,
    );
  const [rows, totals] = await Promise.all([
    db
      .select()
      .from(reviews)
      .where(where)
      .orderBy(...ORDER_BY[order])
      .limit(limit + 1),
    db
      .select({
        open: count("open"),
        mine: count("mine"),
        due: count("due"),
        escalated: count("escalated"),
        unknown: count("unknown"),
        halted: count("halted"),
        used: exists(db.select({ id: reviews.id }).from(reviews).where(and(visible, atAnyStage()))).mapWith(Boolean),
        now: databaseNow,
      })
      .from(sql`(select 1) as one`),
  ]);
  const { used, now, ...counts } = found(totals);
  for (const name of Object.keys(counts) as (keyof typeof counts)[]) {
    if (counts[name] < LARGE_COUNT) continue;
    const key = [user.id, reachOf(user), name].join();
    counts[name] = (await largeCounts(key, async () => ({ total: await db.$count(reviews, counted(name)) }))).total;
  }
  const page = toPage(
    rows,
    limit,
    (row) => positionIn(order, row),
    (row) => presentHead(user, row),
  );
  return { ...page, counts, used, now: now.toISOString() };
}
