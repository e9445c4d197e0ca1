import { and, desc, eq, lt } from "drizzle-orm";
import { z } from "zod";
import { audit, channels, deliveries, reviews } from "@/db/schema";
import type { Actor } from "@/lib/base/actors";
import { type Page, pageQuery, readCursor, toPage } from "@/lib/base/input/paging";
import { parseInput } from "@/lib/base/input/parse-input";
import { authorize } from "@/lib/base/permissions";
import { runtime } from "@/lib/base/runtime";
import type { ListedDelivery } from "@/lib/notifications/types";
import { isRetryable } from "./retry-delivery";

export const deliveryQuery = z.object({
  ...pageQuery,
  channel: z.guid().optional(),
  state: z.enum(deliveries.state.enumValues).optional(),
});

/** Newest first. */
export async function listDeliveries(actor: Actor, query: unknown = {}): Promise<Page<ListedDelivery>> {
  authorize(actor, "install.configure");
  const { limit, cursor, channel, state } = parseInput(deliveryQuery, query);
  const rows = await runtime()
    .db.select({
      delivery: deliveries,
      channel: { id: channels.id, name: channels.name },
      deletedAt: channels.deletedAt,
      review: { id: reviews.id, number: reviews.number, title: reviews.title },
      action: audit.action,
    })
    .from(deliveries)
    .innerJoin(channels, eq(channels.id, deliveries.channelId))
    .leftJoin(reviews, eq(reviews.id, deliveries.reviewId))
    .leftJoin(audit, eq(audit.id, deliveries.auditId))
    .where(
      and(
        channel ? eq(deliveries.channelId, channel) : undefined,
        state ? eq(deliveries.state, state) : undefined,
        cursor ? lt(deliveries.number, readCursor(z.int(), cursor)) : undefined,
      ),
    )
    .orderBy(desc(deliveries.number))
    .limit(limit + 1);

  return toPage(
    rows,
    limit,
    ({ delivery }) => delivery.number,
    ({ delivery, deletedAt, ...about }) => ({
      ...about,
      id: delivery.id,
      created_at: delivery.createdAt.toISOString(),
      recipient: delivery.recipient,
      reason: delivery.reason,
      state: delivery.state,
      attempts: delivery.attempts,
      due_at: delivery.dueAt.toISOString(),
      detail: delivery.detail,
      can_retry: deletedAt === null && isRetryable(delivery),
    }),
  );
}
