import { and, eq, getTableColumns, inArray, or, type SQL, sql } from "drizzle-orm";
import { z } from "zod";
import type { Queryable } from "@/db/client";
import { payloads, reviews } from "@/db/schema";
import { can } from "@/lib/access/permissions";
import type { Actor } from "@/lib/access/types";
import { Refusal } from "@/lib/errors";

export type ReviewRow = typeof reviews.$inferSelect;
export type PayloadRow = Omit<typeof payloads.$inferSelect, "original">;

export interface StoredReview {
  row: ReviewRow;
  payload: PayloadRow;
  /** The database's clock when it was read. Deadlines follow no other. */
  now: Date;
}

const { original: _original, ...payloadColumns } = getTableColumns(payloads);

export const databaseNow = sql`clock_timestamp()`.mapWith(reviews.createdAt);

export const selectStored = (db: Queryable) =>
  db
    .select({ row: reviews, payload: payloadColumns, now: databaseNow })
    .from(reviews)
    .innerJoin(payloads, eq(payloads.reviewId, reviews.id));

/** The one statement of who sees which reviews. */
export function visibleTo(actor: Actor): SQL | undefined {
  if (actor.type === "agent") return or(eq(reviews.agent, actor.name), eq(reviews.handedTo, actor.name));
  if (actor.type === "user" && !can(actor, "review.read_all")) return inArray(reviews.queue, actor.queues);
  return undefined;
}

const reviewId = z.guid();

/** Picks one review. To an actor who may not see it, it does not exist. */
export function visibleReview(actor: Actor, id: string): SQL | undefined {
  return reviewId.safeParse(id).success ? and(eq(reviews.id, id), visibleTo(actor)) : sql`false`;
}

export function found<Row>([row]: Row[]): Row {
  if (!row) throw new Refusal("not_found", "There is no such review, or it is not yours to see.");
  return row;
}

export const loadReview = async (db: Queryable, actor: Actor, id: string): Promise<StoredReview> =>
  found(await selectStored(db).where(visibleReview(actor, id)));

export async function requireVisible(db: Queryable, actor: Actor, id: string): Promise<void> {
  found(await db.select({ id: reviews.id }).from(reviews).where(visibleReview(actor, id)));
}

export const later = (start: Date, ms: number): Date => new Date(start.getTime() + ms);
