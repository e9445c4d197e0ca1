import { and, eq, inArray, isNotNull, sql } from "drizzle-orm";
import type { Transaction } from "@/db/client";
import { audit, deliveries, modelCalls, payloads, reviews, webhookMessages } from "@/db/schema";
import { eraseTexts } from "@/lib/audit/chain/erasures";
import { auditRowOf } from "@/lib/audit/record";
import type { ReviewEventBody } from "@/lib/audit/types";
import type { Actor } from "@/lib/base/actors";
import { indexedColumns } from "@/lib/reviews/store/indexed-columns";
import type { ReviewRow } from "@/lib/reviews/store/read-review";
import { EMPTY_PAYLOAD, remainsOf } from "./remains";

type Cause = Extract<ReviewEventBody, { action: "review.purged" }>["data"];

/**
 * Purges ended reviews, which the caller has locked, from every table. `more` gives further changes to a review's row.
 * It never reads a payload, and sends no notice: a backlog of purges must not hold up a channel.
 */
export async function purgeReviews(
  tx: Transaction,
  by: Actor,
  rows: ReviewRow[],
  cause: Cause,
  more?: (row: ReviewRow) => Partial<ReviewRow>,
): Promise<void> {
  if (rows.length === 0) return;
  const ids = rows.map(({ id }) => id);
  await Promise.all(
    rows.map((row) => {
      const left = { ...remainsOf(row), ...more?.(row) };
      return tx
        .update(reviews)
        .set({ ...left, ...indexedColumns({ ...row, ...left }), purgedAt: row.purgedAt ?? sql`now()` })
        .where(eq(reviews.id, row.id));
    }),
  );
  await tx.update(payloads).set(EMPTY_PAYLOAD).where(inArray(payloads.reviewId, ids));
  await tx.update(modelCalls).set({ reply: null, errors: [] }).where(inArray(modelCalls.reviewId, ids));
  const sent = tx.select({ id: deliveries.id }).from(deliveries).where(inArray(deliveries.reviewId, ids));
  await tx.delete(webhookMessages).where(inArray(webhookMessages.deliveryId, sent));
  // A receiver's error may quote what it was sent.
  await tx
    .update(deliveries)
    .set({ detail: null })
    .where(and(inArray(deliveries.reviewId, ids), isNotNull(deliveries.detail)));
  await eraseTexts(tx, inArray(audit.reviewId, ids));
  await tx
    .insert(audit)
    .values(
      rows.map(({ id, number, agent, tool }) =>
        auditRowOf(by, { action: "review.purged", data: { number, agent, tool, ...cause } }, id),
      ),
    );
}
