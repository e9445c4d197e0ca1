import { and, eq, gt, sql } from "drizzle-orm";
import type { PgUpdateSetSource } from "drizzle-orm/pg-core";
import { itemsWith, runBatched } from "@/db/batch";
import type { Queryable, Transaction } from "@/db/client";
import { toStoredText } from "@/db/columns";
import { deliveries } from "@/db/schema";
import { observations } from "@/lib/base/observations";
import { runtime } from "@/lib/base/runtime";
import { type ChannelRow, driverOf, recall, remember } from "@/lib/notifications/channels/read-channels";
import type { Result } from "@/lib/notifications/driver";
import type { DeliveryRow } from "@/lib/notifications/types";
import { attempt, detailOf, noteHealth } from "./attempt";
import type { Compose } from "./compose";
import { closureFor, fromNow, isForAttention, sameLine, WAITING } from "./deliveries";
import { isFlooded, lockReader, openDigest } from "./gather";
import { disableFor } from "./switch-channel";
import { releaseTwins, TWIN_WAIT_MS, twinState } from "./twins";

const MAX_RETRY_AFTER_MS = 24 * 3_600_000;
const STATES = { delivered: "delivered", skipped: "dropped", retry: "failed", failed: "failed" } as const;

// One that was dropped during its attempt is not retried. Rows are locked in the order that `closeWaiting` takes.
const FINISH = `
  with ended as (
    select item.*, (item.state <> 'retrying' or stored.state in ('queued', 'retrying')) as holds
    from ${itemsWith("id uuid, attempts integer, state text, detail text, delay_ms float8")}
    join deliveries stored on stored.id = item.id and stored.attempts = item.attempts
    order by stored.number for no key update of stored
  )
  update deliveries set attempts = ended.attempts + 1, attempted_at = now(), leased_until = null,
    state = case when holds then ended.state else deliveries.state end,
    detail = case when holds then ended.detail else deliveries.detail end,
    due_at = coalesce(now() + delay_ms * interval '1 millisecond', due_at)
  from ended where deliveries.id = ended.id returning ended.ordinality`;

/** Gives up the lease without an attempt. */
async function leave(db: Queryable, { id }: DeliveryRow, change?: PgUpdateSetSource<typeof deliveries>) {
  if (change)
    await db
      .update(deliveries)
      .set(change)
      .where(and(eq(deliveries.id, id), WAITING));
  await db.update(deliveries).set({ leasedUntil: null }).where(eq(deliveries.id, id));
}

/** For a notice to people: marks the attempt as begun, unless it was dropped, is left to a twin or belongs in a digest. */
async function begin(tx: Transaction, channel: ChannelRow, delivery: DeliveryRow): Promise<boolean> {
  const mayGather = driverOf(channel).digests && isForAttention(delivery.reason);
  if (mayGather) await lockReader(tx, delivery);
  const twin = await twinState(tx, delivery);
  const own = and(eq(deliveries.id, delivery.id), WAITING);
  const [held] = await tx.select({ id: deliveries.id }).from(deliveries).where(own).for("no key update");
  if (!held) await leave(tx, delivery);
  else if (twin === "sent")
    await leave(tx, delivery, { state: "dropped", detail: "Another channel sent the same notice." });
  else if (twin === "first") await leave(tx, delivery, { dueAt: fromNow(TWIN_WAIT_MS) });
  else if (mayGather && (await isFlooded(tx, delivery))) {
    await leave(tx, delivery, { state: "gathered", digestId: await openDigest(tx, delivery), detail: null });
    await releaseTwins(tx, delivery);
  } else {
    await tx.update(deliveries).set({ attemptedAt: sql`now()` }).where(own);
    return true;
  }
  return false;
}

function retryDelay(channel: ChannelRow, { attempts }: DeliveryRow, result: Result<unknown>): number | null {
  const planned = driverOf(channel).retryDelaysMs[attempts];
  if (result.status !== "retry" || planned === undefined) return null;
  return Math.max(planned * (1 + Math.random() / 10), Math.min(result.afterMs ?? 0, MAX_RETRY_AFTER_MS));
}

async function finish(channel: ChannelRow, delivery: DeliveryRow, result: Result<unknown>): Promise<void> {
  const { db } = runtime();
  const { id, attempts, reviewId, number } = delivery;
  const delayMs = retryDelay(channel, delivery, result);
  // The next in line may start as soon as this one is stored as ended, so that comes last.
  await noteHealth(db, channel.id, result);
  if (result.status === "failed" && result.disable) await disableFor(channel.id, result.error);
  if (reviewId && result.memory != null) await remember(db, channel.id, reviewId, result.memory);
  if (delayMs !== null && driverOf(channel).events) {
    // Left as due, the events behind it would be looked at in every search while the receiver is down.
    const behind = and(sameLine(delivery), gt(deliveries.number, number), WAITING);
    await db
      .update(deliveries)
      .set({ dueAt: fromNow(delayMs) })
      .where(behind);
  }
  const detail = detailOf(result);
  const state = delayMs === null ? STATES[result.status] : "retrying";
  await runBatched(db, FINISH, { id, attempts, state, detail: detail && toStoredText(detail), delay_ms: delayMs });
  await releaseTwins(db, delivery);
}

/** Makes one attempt at a leased delivery, and stores how it went. */
export async function deliver(channel: ChannelRow, delivery: DeliveryRow, compose: Compose, stopping: AbortSignal) {
  const { db, log } = runtime();
  const { id, reviewId, recipient } = delivery;
  const notice = channel.disabledAt ? closureFor(channel) : await compose(delivery);
  if ("state" in notice) return leave(db, delivery, notice).then(() => releaseTwins(db, delivery));
  const isEvent = notice.type === "event";
  if (!isEvent && !(await db.transaction((tx) => begin(tx, channel, delivery)))) return;

  const memory = reviewId && !isEvent ? await recall(db, channel.id, reviewId) : null;
  const result = await attempt(channel, { deliveryId: id, notice, recipient, memory }, stopping);
  if (result.status === "retry") stopping.throwIfAborted();
  await finish(channel, delivery, result);
  observations().emit("delivery", { type: channel.type, result: result.status });
  if ("error" in result) log.warn({ delivery_id: id, channel_id: channel.id, review_id: reviewId }, "delivery.failed");
}
