import { and, eq, inArray, or, type SQL, sql } from "drizzle-orm";
import { z } from "zod";
import type { Queryable } from "@/db/client";
import { payloads, reviews } from "@/db/schema";
import { columnsOf, Statement } from "@/db/statement";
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

/** `revision` is PostgreSQL's own mark on the row, which every write changes. */
export type ReadReview = StoredReview & { revision: string };

export const databaseNow = sql`clock_timestamp()`.mapWith(reviews.createdAt);

const reviewColumns = columnsOf(reviews);
const payloadColumns = columnsOf(payloads, "original");

/** The reviews that a unique key picks: one or none. */
export async function readStored(db: Queryable, where: SQL, { lock = false } = {}): Promise<ReadReview[]> {
  const statement = new Statement();
  // Both rows are locked: after waiting for a lock, PostgreSQL reads anew only the rows that it locks.
  const rows = await statement.run(
    db,
    `select clock_timestamp(), reviews.xmin, ${reviewColumns.list}, ${payloadColumns.list}
    from reviews join payloads on payloads.review_id = reviews.id
    where ${statement.condition(where)} ${lock ? "for no key update" : ""}`,
  );
  return rows.map((values) => ({
    now: new Date(String(values[0])),
    revision: String(values[1]),
    row: reviewColumns.read(values, 2),
    payload: payloadColumns.read(values, 2 + reviewColumns.count),
  }));
}

/** The one statement of who sees which reviews. */
export function visibleTo(actor: Actor): SQL | undefined {
  if (actor.type === "agent") return or(eq(reviews.agent, actor.name), eq(reviews.handedTo, actor.name));
  if (actor.type === "user" && !can(actor, "review.read_all")) return inArray(reviews.queue, actor.queues);
  return undefined;
}

const reviewId = z.guid();

/** Picks one review. To an actor who may not see it, it does not exist. */
export function visibleReview(actor: Actor, id: string): SQL {
  return (reviewId.safeParse(id).success && and(eq(reviews.id, id), visibleTo(actor))) || sql`false`;
}

export function found<Row>([row]: Row[]): Row {
  if (!row) throw new Refusal("not_found", "There is no such review, or it is not yours to see.");
  return row;
}

export const loadReview = async (db: Queryable, actor: Actor, id: string): Promise<ReadReview> =>
  found(await readStored(db, visibleReview(actor, id)));

export async function requireVisible(db: Queryable, actor: Actor, id: string): Promise<void> {
  found(await db.select({ id: reviews.id }).from(reviews).where(visibleReview(actor, id)));
}

export const later = (start: Date, ms: number): Date => new Date(start.getTime() + ms);
