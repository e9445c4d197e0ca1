import { and, eq, gt, sql } from "drizzle-orm";
import { z } from "zod";
import { deliveries } from "@/db/schema";
import { recordAudit } from "@/lib/audit/record";
import type { Actor } from "@/lib/base/actors";
import { Refusal } from "@/lib/base/errors";
import { authorize } from "@/lib/base/permissions";
import { runtime } from "@/lib/base/runtime";
import { pauseFollower } from "@/lib/events/follow";
import { lockChannel, subjectOf } from "@/lib/notifications/channels/read-channels";
import type { DeliveryRow } from "@/lib/notifications/types";
import { isForAttention, isLink, sameLine } from "./deliveries";

export const isRetryable = ({ state, reason }: DeliveryRow): boolean =>
  (state === "failed" || state === "retrying") && reason !== "test" && !isLink(reason);

/** Has a failed delivery tried once more, or a retrying one tried now. It keeps its id and its place in line. */
export async function retryDelivery(actor: Actor, id: string): Promise<void> {
  authorize(actor, "install.configure");
  await runtime().db.transaction(async (tx) => {
    const select = () => tx.select().from(deliveries).where(eq(deliveries.id, id));
    const [seen] = z.guid().safeParse(id).success ? await select() : [];
    if (!seen) throw new Refusal("not_found", "There is no such delivery.");
    await pauseFollower(tx, "notifications");
    // The channel is locked before its deliveries, as everywhere.
    const channel = await lockChannel(tx, seen.channelId);
    if (channel.disabledAt) throw new Refusal("conflict", "The channel is disabled. Enable it first.");
    const [delivery] = await select().for("no key update");
    if (!delivery || !isRetryable(delivery))
      throw new Refusal("conflict", "Only a failed or retrying delivery can be retried, and never a test or a link.");

    const { reviewId, reason, number } = delivery;
    if (reviewId && (isForAttention(reason) || reason === "ended")) {
      const later = and(sameLine(delivery), gt(deliveries.number, number));
      if (await tx.$count(deliveries, and(later, eq(deliveries.state, "delivered"))))
        throw new Refusal("conflict", "A later notice of this review has been delivered, so this one is out of date.");
    }
    await tx.update(deliveries).set({ state: "queued", dueAt: sql`now()` }).where(eq(deliveries.id, id));
    // Those behind it may have been put off until its next attempt.
    const behind = and(sameLine(delivery), gt(deliveries.number, number), eq(deliveries.state, "queued"));
    await tx.update(deliveries).set({ dueAt: sql`now()` }).where(behind);
    await recordAudit(tx, actor, { action: "delivery.retried", data: { ...subjectOf(channel), delivery_id: id } });
  });
}
