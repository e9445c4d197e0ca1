import { and, asc, desc, eq, gt, isNull, lt, type SQL, sql } from "drizzle-orm";
import { audit, payloads, reviews, tools } from "@/db/schema";
import { runtime } from "@/lib/base/runtime";
import { parseObject, proposalOf } from "@/lib/reviews/core/arguments";
import { callOf } from "@/lib/reviews/core/reroute";
import type { Routable } from "@/lib/reviews/core/route";
import { unmasked } from "@/lib/reviews/store/secrets";

/** Small, since a payload may be 8 MiB and requests are served between batches. */
const BATCH = 50;

/** An edit that a rejection or a revocation followed no longer shows in the decision, only in the history. */
const lastEditor = sql<string | null>`(
  select edit.actor_name from ${audit} edit where edit.review_id = ${reviews}.id and edit.action = 'review.edited'
  order by edit.id desc limit 1)`;

/** The reviews that still have their payloads, newest first unless asked otherwise, each ready to be routed again as it was proposed. */
export async function* pastReviews(where?: SQL, { oldestFirst = false } = {}) {
  const [past, order] = oldestFirst ? [gt, asc] : [lt, desc];
  for (let last: number | undefined; ; ) {
    const batch = await runtime()
      .db.select({
        row: reviews,
        text: payloads.payload,
        posted: payloads.inputSchema,
        registered: tools,
        editor: lastEditor,
      })
      .from(reviews)
      .innerJoin(payloads, eq(payloads.reviewId, reviews.id))
      .leftJoin(tools, and(eq(tools.agent, reviews.agent), eq(tools.name, reviews.tool)))
      .where(and(where, isNull(reviews.purgedAt), last === undefined ? undefined : past(reviews.number, last)))
      .orderBy(order(reviews.number))
      .limit(BATCH);
    for (const { row, text, posted, registered, editor } of batch) {
      const payload = parseObject(unmasked(text));
      const call = row.tool === null ? null : callOf(proposalOf(payload), registered, posted);
      const routable: Routable = { ...row, payload, call, secrets: [], now: row.createdAt };
      yield { row, routable, editor };
    }
    if (batch.length < BATCH) return;
    last = batch.at(-1)?.row.number;
  }
}
