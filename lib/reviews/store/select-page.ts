import { and, type SQL, sql } from "drizzle-orm";
import { reviews } from "@/db/schema";
import type { Sort } from "@/lib/reviews/filters";
import { after, ORDER_BY, type Order } from "./order";
import { atAnyStage, STAGES } from "./stages";

interface PageQuery {
  sort: Sort;
  limit: number;
  cursor?: string;
  from?: string;
  until?: string;
  /** True if `where` picks none but pending reviews. */
  pending: boolean;
}

/** Numbers rise with time, but PostgreSQL does not know it, and would walk through all that lies outside a range. */
function orderOf({ sort, from, until }: PageQuery): Order {
  if (!from && !until) return sort;
  return sort === "newest" ? "latest" : sort === "oldest" ? "earliest" : sort;
}

/** How to pick a page of the reviews in `where`, and one more, so that indexes find it however long the history is. */
export function selectPage(where: SQL | undefined, query: PageQuery): { where: SQL | undefined; order: Order } {
  const { sort, limit, cursor, pending } = query;
  const order = orderOf(query);
  const rest = and(where, after(order, cursor));
  if (pending) return { where: rest, order };
  if (sort === "newest" || sort === "oldest") return { where: and(rest, atAnyStage()), order };

  const firstAt = (stage: SQL) =>
    sql`(select number from reviews where ${and(stage, rest)} order by ${sql.join(ORDER_BY[order], sql`, `)} limit ${limit + 1})`;
  return { where: sql`${reviews.number} = any (array(${sql.join(STAGES.map(firstAt), sql` union all `)}))`, order };
}
