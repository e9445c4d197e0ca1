import { and, eq, gt, sql } from "drizzle-orm";
import { z } from "zod";
import { deliveries } from "@/db/schema";
import { recordAudit } from "@/lib/audit/record";
import type { Actor } from "@/lib/base/actors";
import { Refusal } from "@/lib/base/errors";
import { authorize } from "@/lib/base/permissions";
import { runtime } from "@/lib/base/runtime";
import { lockChannel, subjectOf } from "@/lib/notifications/channels/read-channels";
import type { DeliveryRow } from "@/lib/notifications/types";
import { isForAttention, isLink, sameReader, schedule } from "./deliveries";

export const isRetryable = ({ state, reason }: DeliveryRow): boolean =>
  (state === "failed" || state === "retrying") && reason !== "test" && !isLink(reason);

/** Has a failed delivery tried once more, or a retrying one tried now. It keeps its id and its place in line. */
export async function retryDelivery(actor: Actor, id: string): Promise<void> {
  authorize(actor, "install.configure");
  await runtime().db.transaction(async (tx) => {
    const select = () => tx.select().from(deliveries).where(eq(deliveries.id, id));
    const [seen] = z.guid().safeParse(id).success ? await select() : [];
    if (!seen) throw new Refusal("not_found", "There is no such delivery.");
    // The channel is locked before its deliveries, as everywhere.
    const channel = await lockChannel(tx, seen.channelId);
    if (channel.disabledAt) throw new Refusal("conflict", "The channel is disabled. Enable it first.");
    const [delivery] = await select().for("no key update");
    if (!delivery || !isRetryable(delivery))
      throw new Refusal("conflict", "Only a failed or retrying delivery can be retried, and never a test or a link.");

    const { reviewId, reason, number } = delivery;
    if (reviewId && (isForAttention(reason) || reason === "ended")) {
      const later = and(sameReader(delivery), eq(deliveries.reviewId, reviewId), gt(deliveries.number, number));
      if (await tx.$count(deliveries, and(later, eq(deliveries.state, "delivered"))))
        throw new Refusal("conflict", "A later notice of this review has been delivered, so this one is out of date.");
    }
    await tx.update(deliveries).set({ state: "queued", dueAt: sql`now()` }).where(eq(deliveries.id, id));
    await schedule(tx, delivery);
    await recordAudit(tx, actor, { action: "delivery.retried", data: { ...subjectOf(channel), delivery_id: id } });
  });
}
