import { and, eq, isNull, sql } from "drizzle-orm";
import type { Transaction } from "@/db/client";
import { channels, deliveries, sentHeads } from "@/db/schema";
import { signedHead } from "@/lib/audit/chain/kept-heads";
import { newestHead } from "@/lib/audit/chain/stored-heads";
import { isRefusal } from "@/lib/base/errors";
import { runtime } from "@/lib/base/runtime";
import { findDriver } from "@/lib/notifications/drivers";
import type { HeadNotice } from "@/lib/notifications/types";
import { addDeliveries, type Closure, fromNow, WAITING } from "./deliveries";

async function queueHead(tx: Transaction, channelId: string, position: number, everyMs: number): Promise<void> {
  const claimed = await tx
    .insert(sentHeads)
    .values({ channelId, position })
    .onConflictDoUpdate({
      target: sentHeads.channelId,
      set: { position, queuedAt: sql`now()` },
      setWhere: sql`sent_heads.position <> excluded.position and sent_heads.queued_at <= ${fromNow(-everyMs)}`,
    })
    .returning();
  if (!claimed.length) return;
  // A later head proves all that an earlier one does, so a receiver that is down builds up no backlog.
  await tx
    .update(deliveries)
    .set({ state: "dropped", detail: "A later head took its place." })
    .where(and(eq(deliveries.channelId, channelId), eq(deliveries.reason, "head"), WAITING));
  await addDeliveries(tx, [{ channelId, recipient: null, reason: "head", reviewId: null, auditId: null }]);
}

/** Queues a head for each channel that is due one, if the chain has moved. Once, however many replicas sweep. */
export async function sweepHeads(): Promise<void> {
  const { db } = runtime();
  const shared = await db
    .select()
    .from(channels)
    .where(and(isNull(channels.disabledAt), isNull(channels.agent)));
  for (const { id, type, settings } of shared) {
    const everyMs = findDriver(type)?.heads?.everyMs(settings);
    const head = everyMs && (await newestHead(db));
    if (head) await db.transaction((tx) => queueHead(tx, id, head.position, everyMs));
  }
}

export const headNotice = (): Promise<HeadNotice | Closure> =>
  signedHead().then(
    (head) => ({ type: "head", head }),
    (error) => {
      if (isRefusal(error)) return { state: "failed", detail: error.message };
      throw error;
    },
  );
