import { sql } from "drizzle-orm";
import { itemsWith, runAlone, runBatched } from "@/db/batch";
import type { Queryable } from "@/db/client";
import { rowsOf } from "@/db/rows";
import { payloads, reviews } from "@/db/schema";
import type { Actor } from "@/lib/base/actors";
import { Refusal } from "@/lib/base/errors";
import { giveWay } from "@/lib/base/give-way";
import { IN_SCOPE, isId, type Scope, scopeOf, visibleReview } from "./visible";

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

const reviewRows = rowsOf(reviews);
const payloadRows = rowsOf(payloads, "original");

// `offset 0` keeps each look-up on its own index, whatever the planner believes about the tables.
const readingBy = (match: string, type: string, lock = "") => `
  select clock_timestamp(), stored.*, item.ordinality from ${itemsWith(`key ${type}, agent text, queues text[]`)},
  lateral (
    select reviews.xmin, ${reviewRows.list}, ${payloadRows.list}
    from reviews join payloads on payloads.review_id = reviews.id where item.key = ${match} offset 0 ${lock}
  ) as stored
  where ${IN_SCOPE}`;

const READ = {
  id: readingBy("reviews.id", "uuid"),
  // Both rows are locked: after waiting for a lock, PostgreSQL reads anew only the rows that it locks.
  lockedId: readingBy("reviews.id", "uuid", "for no key update"),
  idempotencyKey: readingBy("idempotency_key", "text"),
  dedupeKey: readingBy("dedupe_key", "text"),
};

/** PostgreSQL knows these lengths without reading the values. */
const LENGTHS = payloadRows.textNames.map((name) => `octet_length(${name})`);

/** Only a small review is read in a batch, where every request waits for all the rows. */
const READ_SMALL = readingBy(`reviews.id and greatest(${LENGTHS}) <= 50000`, "uuid");

/** The review that a unique key picks, if there is one in the scope. */
export async function readStored(
  db: Queryable,
  by: keyof typeof READ,
  key: string,
  scope: Scope = {},
): Promise<ReadReview | undefined> {
  const item = { key, ...scope };
  const values = (by === "id" && (await runBatched(db, READ_SMALL, item))) || (await runAlone(db, READ[by], item));
  if (!values) return undefined;
  // Whoever reads a review goes on to parse or to send it.
  await giveWay(values.reduce((length: number, value) => length + (typeof value === "string" ? value.length : 0), 0));
  return {
    now: new Date(String(values[0])),
    revision: String(values[1]),
    row: reviewRows.read(values, 2),
    payload: payloadRows.read(values, 2 + reviewRows.count),
  };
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
