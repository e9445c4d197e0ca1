import { and, eq, sql } from "drizzle-orm";
import type { Queryable, Transaction } from "@/db/client";
import { channels, deliveries } from "@/db/schema";
import { observations } from "@/lib/base/observations";
import { runtime } from "@/lib/base/runtime";
import { SYSTEM } from "@/lib/base/system-actors";
import type { Job } from "@/lib/jobs/enqueue";
import { type ChannelRow, driverOf, recall, remember } from "@/lib/notifications/channels/read-channels";
import type { Result } from "@/lib/notifications/driver";
import type { DeliveryRow } from "@/lib/notifications/types";
import { attempt, detailOf, noteHealth } from "./attempt";
import { composeNotice } from "./compose";
import {
  type Closure,
  closureFor,
  DELIVERY_JOB,
  type DeliveryJob,
  fromNow,
  isForAttention,
  sameReader,
  schedule,
  WAITING,
} from "./deliveries";
import { gatherIfFlooded } from "./gather";
import { disable } from "./switch-channel";
import { releaseTwins, TWIN_WAIT_MS, twinState } from "./twins";

const MAX_RETRY_AFTER_MS = 24 * 3_600_000;
const STATES = { delivered: "delivered", skipped: "dropped", retry: "failed", failed: "failed" } as const;

const isCurrent = ({ id, attempts }: DeliveryJob) => and(eq(deliveries.id, id), eq(deliveries.attempts, attempts));

/** The oldest delivery that waits for this channel, recipient and review. No other may be sent. */
async function firstInLine(db: Queryable, delivery: DeliveryRow) {
  if (!delivery.reviewId) return undefined;
  const dueInMs = sql`greatest(0, extract(epoch from due_at - now()) * 1000)`.mapWith(Number);
  const [first] = await db
    .select({ id: deliveries.id, attempts: deliveries.attempts, channelId: deliveries.channelId, dueInMs })
    .from(deliveries)
    .where(and(sameReader(delivery), eq(deliveries.reviewId, delivery.reviewId), WAITING))
    .orderBy(deliveries.number)
    .limit(1);
  return first;
}

/** The job of a delivery that was held back has run and done nothing, so the one before it makes it another. */
async function releaseNext(tx: Transaction, finished: DeliveryRow): Promise<void> {
  const next = await firstInLine(tx, finished);
  if (next) await schedule(tx, next, next.dueInMs);
}

async function close(tx: Transaction, delivery: DeliveryRow, closure: Closure): Promise<void> {
  await tx
    .update(deliveries)
    .set(closure)
    .where(and(isCurrent(delivery), WAITING));
  await releaseNext(tx, delivery);
  await releaseTwins(tx, delivery);
}

/** Marks the attempt as begun, unless the delivery has been dropped meanwhile, is left to a twin or belongs in a digest. */
async function begin(tx: Transaction, channel: ChannelRow, delivery: DeliveryRow): Promise<boolean> {
  const twin = await twinState(tx, delivery);
  const [held] = await tx
    .select()
    .from(deliveries)
    .where(and(isCurrent(delivery), WAITING))
    .for("no key update");
  if (!held) return false;
  if (twin === "sent") await close(tx, held, { state: "dropped", detail: "Another channel sent the same notice." });
  if (twin === "first") await schedule(tx, held, TWIN_WAIT_MS);
  if (twin) return false;
  if (driverOf(channel).digests && isForAttention(held.reason) && (await gatherIfFlooded(tx, held))) {
    await releaseNext(tx, held);
    await releaseTwins(tx, held);
    return false;
  }
  await tx
    .update(deliveries)
    .set({ attemptedAt: sql`now()`, dueAt: sql`least(due_at, now())` })
    .where(eq(deliveries.id, held.id));
  return true;
}

function retryDelay(channel: ChannelRow, { attempts }: DeliveryRow, result: Result<unknown>): number | null {
  const planned = driverOf(channel).retryDelaysMs[attempts];
  if (result.status !== "retry" || planned === undefined) return null;
  return Math.max(planned * (1 + Math.random() / 10), Math.min(result.afterMs ?? 0, MAX_RETRY_AFTER_MS));
}

async function finish(tx: Transaction, channel: ChannelRow, delivery: DeliveryRow, result: Result<unknown>) {
  const current = await noteHealth(tx, channel.id, result);
  if (result.status === "failed" && result.disable && current?.disabledAt === null)
    await disable(tx, SYSTEM, current, result.error);
  if (delivery.reviewId && result.memory != null) await remember(tx, channel.id, delivery.reviewId, result.memory);

  await releaseTwins(tx, delivery);

  const counted = { attempts: delivery.attempts + 1 };
  const detail = detailOf(result);
  const delayMs = retryDelay(channel, delivery, result);
  if (delayMs === null) {
    await tx
      .update(deliveries)
      .set({ ...counted, detail, state: STATES[result.status] })
      .where(isCurrent(delivery));
    return releaseNext(tx, delivery);
  }
  const [retrying] = await tx
    .update(deliveries)
    .set({ ...counted, detail, state: "retrying", dueAt: fromNow(delayMs) })
    .where(and(isCurrent(delivery), WAITING))
    .returning();
  if (retrying) await schedule(tx, retrying, delayMs);
  // It was dropped during the attempt, and stays so.
  else await tx.update(deliveries).set(counted).where(isCurrent(delivery));
}

async function deliver(job: DeliveryJob, stopping: AbortSignal): Promise<void> {
  const { db, log } = runtime();
  const [found] = await db
    .select({ delivery: deliveries, channel: channels })
    .from(deliveries)
    .innerJoin(channels, eq(channels.id, deliveries.channelId))
    .where(and(isCurrent(job), WAITING));
  if (!found) return;
  const { delivery, channel } = found;
  const { id, reviewId, recipient } = delivery;
  if (reviewId && (await firstInLine(db, delivery))?.id !== id) return;

  const notice = channel.disabledAt ? closureFor(channel) : await composeNotice(channel, delivery);
  if ("state" in notice) return db.transaction((tx) => close(tx, delivery, notice));
  if (!(await db.transaction((tx) => begin(tx, channel, delivery)))) return;

  const memory = reviewId ? await recall(db, channel.id, reviewId) : null;
  const result = await attempt(channel, { deliveryId: id, notice, recipient, memory }, stopping);
  // An attempt that a shutdown cut short does not count. Its job stays for the next start.
  if (result.status === "retry") stopping.throwIfAborted();
  await db.transaction((tx) => finish(tx, channel, delivery, result));
  observations().emit("delivery", { type: channel.type, result: result.status });
  if ("error" in result) log.warn({ delivery_id: id, channel_id: channel.id, review_id: reviewId }, "delivery.failed");
}

export const deliveryJob: Job<DeliveryJob> = { name: DELIVERY_JOB, run: deliver };
