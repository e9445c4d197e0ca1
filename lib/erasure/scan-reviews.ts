// No index holds unmasked text, so an erasure reads every review. It matches here and not in SQL, where case depends
// on the database's locale and the bytes as posted are not text.
import { and, between, eq, gt, isNotNull, sql } from "drizzle-orm";
import { audit, deliveries, MAY_BE_PURGED, modelCalls, payloads, reviews } from "@/db/schema";
import { joinText, splitText, textDigestOf } from "@/lib/audit/text";
import type { AuditEvent } from "@/lib/audit/types";
import { giveWay } from "@/lib/base/give-way";
import { decodeText } from "@/lib/base/input/decode-text";
import { runtime } from "@/lib/base/runtime";
import { remainsOf } from "@/lib/retention/remains";
import type { ReviewRow } from "@/lib/reviews/store/read-review";
import type { Holds } from "./matcher";
import { PLACES, type Place } from "./types";

const BATCH_ROWS = 500;
const BATCH_BYTES = 8 * 2 ** 20;

export const ID_COLUMNS = ["checkpointId", "sessionId", "taskId", "correlationId", "groupId", "attemptId"] as const;

export interface Found {
  row: ReviewRow;
  places: Place[];
  hasEnded: boolean;
}

/** The numbers that the next batch spans, or null at the end. */
async function nextRange(after: number): Promise<[number, number] | null> {
  const sizes = await runtime()
    .db.select({
      number: reviews.number,
      bytes:
        sql`octet_length(original) + coalesce(octet_length(arguments), 0) + coalesce(octet_length(outcome_data), 0)`.mapWith(
          Number,
        ),
    })
    .from(reviews)
    .innerJoin(payloads, eq(payloads.reviewId, reviews.id))
    .where(gt(reviews.number, after))
    .orderBy(reviews.number)
    .limit(BATCH_ROWS);
  let [last, total] = [after, 0];
  for (const { number, bytes } of sizes) {
    if (total >= BATCH_BYTES) break;
    [last, total] = [number, total + bytes];
  }
  return last > after ? [after + 1, last] : null;
}

/** The parts of `value` that differ in `left`. */
function removedFrom(value: unknown, left: unknown): unknown {
  if (typeof value !== "object" || typeof left !== "object" || !value || !left) return value === left ? null : value;
  return Object.entries(value).map(([key, part]) => removedFrom(part, (left as Record<string, unknown>)[key]));
}

/** A row of an earlier release has its text in its data. That cannot go, but it shows whom the review is about. */
function quotedBy(row: Pick<typeof audit.$inferSelect, "action" | "data" | "text">, isPurged: boolean): unknown {
  if (row.text !== null) return removedFrom(joinText(row) ?? row.text, row.data);
  if (isPurged || typeof row.data === "string" || textDigestOf(row.data)) return null;
  return removedFrom(row.data, splitText(row as AuditEvent).data);
}

function byReview<Row extends { id: string }>(rows: Row[]): (id: string) => Row[] {
  const groups = new Map<string, Row[]>();
  for (const row of rows) {
    const group = groups.get(row.id);
    if (group) group.push(row);
    else groups.set(row.id, [row]);
  }
  return (id) => groups.get(id) ?? [];
}

async function scanRange([first, last]: [number, number], holds: Holds): Promise<Found[]> {
  const { db } = runtime();
  const inRange = between(reviews.number, first, last);
  const { id } = reviews;
  const stored = await db
    .select({ row: reviews, payload: payloads, isOpen: sql<boolean>`purged_at is null and not (${MAY_BE_PURGED})` })
    .from(reviews)
    .innerJoin(payloads, eq(payloads.reviewId, id))
    .where(inRange)
    .orderBy(reviews.number);
  const history = byReview(
    await db
      .select({ id, action: audit.action, data: audit.data, text: audit.text })
      .from(reviews)
      .innerJoin(audit, eq(audit.reviewId, id))
      .where(inRange),
  );
  const calls = byReview(
    await db
      .select({ id, reply: modelCalls.reply, errors: modelCalls.errors })
      .from(reviews)
      .innerJoin(modelCalls, eq(modelCalls.reviewId, id))
      .where(inRange),
  );
  const sent = byReview(
    await db
      .select({ id, detail: deliveries.detail })
      .from(reviews)
      .innerJoin(deliveries, eq(deliveries.reviewId, id))
      .where(and(inRange, isNotNull(deliveries.detail))),
  );

  const found: Found[] = [];
  for (const { row, payload, isOpen } of stored) {
    await giveWay(payload.original.length);
    const posted = row.originalDigest === row.checksum ? null : decodeText(payload.original, "A stored body");
    const contents: Record<Place, unknown> = {
      payload: row.purgedAt ? null : [payload.payload, posted, payload.arguments, payload.inputSchema, payload.state],
      outcome: payload.outcomeData,
      review: [removedFrom(row, { ...row, ...remainsOf(row) }), payload.replacedSummaries],
      ids: ID_COLUMNS.map((name) => row[name]),
      history: history(row.id).map((entry) => quotedBy(entry, row.purgedAt !== null)),
      model: calls(row.id).map(({ reply, errors }) => [reply, errors]),
      deliveries: sent(row.id).map(({ detail }) => detail),
    };
    const places = PLACES.filter((place) => holds(contents[place]));
    if (places.length > 0) found.push({ row, places, hasEnded: !isOpen });
  }
  return found;
}

/** The reviews that hold the text, oldest first, a batch at a time. It holds no transaction open. */
export async function* scanReviews(holds: Holds): AsyncGenerator<Found[]> {
  for (let range = await nextRange(0); range; range = await nextRange(range[1])) yield scanRange(range, holds);
}
