import { asc, desc, type SQL, sql } from "drizzle-orm";
import { z } from "zod";
import { reviews } from "@/db/schema";
import { readCursor } from "@/lib/base/input/paging";
import type { Sort } from "@/lib/reviews/filters";
import { LEVELS } from "@/lib/reviews/types";
import type { ReviewRow } from "./read-review";

/** The last two are `newest` and `oldest` by the clock. */
export type Order = Sort | "latest" | "earliest";

const { priority, deadline, number, createdAt } = reviews;

export const ORDER_BY: Record<Order, SQL[]> = {
  newest: [desc(number)],
  oldest: [asc(number)],
  latest: [desc(createdAt), desc(number)],
  earliest: [asc(createdAt), asc(number)],
  priority: [asc(priority), asc(deadline), asc(number)],
  deadline: [asc(deadline), asc(number)],
};

export const positionIn = (order: Order, row: ReviewRow) => [
  order,
  row.priority,
  order === "latest" || order === "earliest" ? row.createdAt : row.deadline,
  row.number,
];

/** The rows that follow a cursor. It holds a position and no offset, so arrivals neither repeat nor hide a row. */
export function after(order: Order, cursor: string | undefined): SQL | undefined {
  if (!cursor) return undefined;
  const time = z.iso.datetime().startsWith("2");
  const [, level, at, last] = readCursor(z.tuple([z.literal(order), z.enum(LEVELS), time, z.int()]), cursor);
  return {
    newest: sql`${number} < ${last}`,
    oldest: sql`${number} > ${last}`,
    latest: sql`(${createdAt}, ${number}) < (${at}::timestamptz, ${last}::bigint)`,
    earliest: sql`(${createdAt}, ${number}) > (${at}::timestamptz, ${last}::bigint)`,
    priority: sql`(${priority}, ${deadline}, ${number}) > (${level}::level, ${at}::timestamptz, ${last}::bigint)`,
    deadline: sql`(${deadline}, ${number}) > (${at}::timestamptz, ${last}::bigint)`,
  }[order];
}
