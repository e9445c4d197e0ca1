import { and, eq, inArray, or, type SQL, sql } from "drizzle-orm";
import { z } from "zod";
import { itemsWith, runBatched } from "@/db/batch";
import type { Queryable } from "@/db/client";
import { rowsOf } from "@/db/rows";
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

/** `revision` is PostgreSQL's own mark on the row, which every write changes. */
export type ReadReview = StoredReview & { revision: string };

export const databaseNow = sql`clock_timestamp()`.mapWith(reviews.createdAt);

/** Which reviews an actor sees: those of an agent, those in some queues, or with neither, all. */
interface Scope {
  agent?: string;
  queues?: string[];
}

/** The one statement of who sees which reviews. */
function scopeOf(actor: Actor): Scope {
  if (actor.type === "agent") return { agent: actor.name };
  return actor.type === "user" && !can(actor, "review.read_all") ? { queues: actor.queues } : {};
}

export function visibleTo(actor: Actor): SQL | undefined {
  const { agent, queues } = scopeOf(actor);
  if (agent !== undefined) return or(eq(reviews.agent, agent), eq(reviews.handedTo, agent));
  return queues && inArray(reviews.queue, queues);
}

const isId = (text: string): boolean => z.regexes.guid.test(text);

/** Picks one review. To an actor who may not see it, it does not exist. */
export function visibleReview(actor: Actor, id: string): SQL {
  return (isId(id) && and(eq(reviews.id, id), visibleTo(actor))) || sql`false`;
}

const reviewRows = rowsOf(reviews);
const payloadRows = rowsOf(payloads, "original");

// `offset 0` keeps each look-up on its own index, whatever the planner believes about the tables.
const readingBy = (column: string, type: string, lock = "") => `
  select clock_timestamp(), stored.*, item.ordinality from ${itemsWith(`key ${type}, agent text, queues text[]`)},
  lateral (
    select reviews.xmin, ${reviewRows.list}, ${payloadRows.list}
    from reviews join payloads on payloads.review_id = reviews.id where reviews.${column} = item.key offset 0 ${lock}
  ) as stored
  where (item.agent is null or item.agent in (stored.agent, stored.handed_to))
    and (item.queues is null or stored.queue = any (item.queues))`;

const READ = {
  id: readingBy("id", "uuid"),
  // Both rows are locked: after waiting for a lock, PostgreSQL reads anew only the rows that it locks.
  lockedId: readingBy("id", "uuid", "for no key update"),
  idempotencyKey: readingBy("idempotency_key", "text"),
  dedupeKey: readingBy("dedupe_key", "text"),
};

/** The review that a unique key picks, if there is one in the scope. */
export async function readStored(db: Queryable, by: keyof typeof READ, key: string, scope: Scope = {}) {
  const values = await runBatched(db, READ[by], { key, ...scope });
  return (
    values &&
    ({
      now: new Date(String(values[0])),
      revision: String(values[1]),
      row: reviewRows.read(values, 2),
      payload: payloadRows.read(values, 2 + reviewRows.count),
    } satisfies ReadReview)
  );
}

export function found<Row>([row]: (Row | undefined)[]): Row {
  if (!row) throw new Refusal("not_found", "There is no such review, or it is not yours to see.");
  return row;
}

/** With `lock`, nobody else can write the review until the transaction ends. */
export const loadReview = async (db: Queryable, actor: Actor, id: string, { lock = false } = {}): Promise<ReadReview> =>
  found(isId(id) ? [await readStored(db, lock ? "lockedId" : "id", id, scopeOf(actor))] : []);

export async function requireVisible(db: Queryable, actor: Actor, id: string): Promise<void> {
  found(await db.select({ id: reviews.id }).from(reviews).where(visibleReview(actor, id)));
}

export const later = (start: Date, ms: number): Date => new Date(start.getTime() + ms);
