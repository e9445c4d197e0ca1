import { setImmediate, setTimeout as sleep } from "node:timers/promises";
import { eq } from "drizzle-orm";
import { channels } from "@/db/schema";
import { logFailure } from "@/lib/base/log-failure";
import { repeat } from "@/lib/base/repeat";
import { runtime } from "@/lib/base/runtime";
import { findDriver } from "@/lib/notifications/drivers";
import { composerFor } from "./compose";
import { deliver } from "./deliver";
import { channelsWithWork, endLeases, leaseDue, RENEW_MS, renewLeases } from "./lease";

const POLL_MS = 100;

/** By id, the deliveries that are under way. */
type UnderWay = Map<string, Promise<void>>;

/** Starts as many deliveries as the channel has room for. */
async function fill(channelId: string, underWay: UnderWay, stopping: AbortSignal): Promise<void> {
  const [channel] = await runtime().db.select().from(channels).where(eq(channels.id, channelId));
  const room = channel ? (findDriver(channel.type)?.concurrency ?? 0) - underWay.size : 0;
  const leased = room > 0 ? await leaseDue(channelId, room) : [];
  if (!channel || leased.length === 0) return;
  const compose = await composerFor(channel, leased);
  for (const delivery of leased) {
    const sent = deliver(channel, delivery, compose, stopping)
      // Its lease runs out, and it is tried again. An attempt that a shutdown cut short is left for the next start.
      .catch((error) => (stopping.aborted ? endLeases([delivery.id]).catch(() => {}) : logFailure("a delivery", error)))
      .finally(() => underWay.delete(delivery.id));
    underWay.set(delivery.id, sent);
  }
}

/** Sends until the channel has nothing more that can go now. */
async function sendAll(channelId: string, underWay: UnderWay, stopping: AbortSignal): Promise<void> {
  try {
    while (!stopping.aborted) {
      await fill(channelId, underWay, stopping);
      if (underWay.size === 0) return;
      await Promise.race([...underWay.values(), sleep(POLL_MS)]);
      // Those that end together make room together, and so share the next statements.
      await setImmediate();
    }
  } finally {
    await Promise.all(underWay.values());
  }
}

/** Each channel is sent to by a loop of its own, so one that hangs delays no other. Returns the stop. */
export function startSending(): () => Promise<void> {
  const sending = new Map<string, { underWay: UnderWay; done: Promise<void> }>();

  async function startLoops(stopping: AbortSignal): Promise<void> {
    for (const { id } of await channelsWithWork()) {
      if (sending.has(id)) continue;
      const underWay: UnderWay = new Map();
      const done = sendAll(id, underWay, stopping)
        .catch((error) => logFailure("the sending of deliveries", error))
        .finally(() => sending.delete(id));
      sending.set(id, { underWay, done });
    }
  }

  const stopStarting = repeat("the search for due deliveries", POLL_MS, startLoops);
  const stopRenewing = repeat("the renewal of leases", RENEW_MS, () =>
    renewLeases([...sending.values()].flatMap(({ underWay }) => [...underWay.keys()])),
  );
  return async () => {
    await stopStarting();
    await Promise.all(Array.from(sending.values(), ({ done }) => done));
    await stopRenewing();
  };
}
