import { eq, sql } from "drizzle-orm";
import type { Transaction } from "@/db/client";
import { channels } from "@/db/schema";
import { recordAudit } from "@/lib/audit/record";
import type { Actor } from "@/lib/base/actors";
import { authorize } from "@/lib/base/permissions";
import { runtime } from "@/lib/base/runtime";
import { SYSTEM } from "@/lib/base/system-actors";
import { type ChannelRow, lockChannel, subjectOf } from "@/lib/notifications/channels/read-channels";
import { closeWaiting, closureFor } from "./deliveries";

/** Takes a channel that the transaction has locked. */
async function disable(tx: Transaction, by: Actor, channel: ChannelRow, reason: string | null): Promise<void> {
  await tx.update(channels).set({ disabledAt: sql`now()` }).where(eq(channels.id, channel.id));
  await closeWaiting(tx, { channelId: channel.id }, closureFor(channel));
  await recordAudit(tx, by, { action: "channel.disabled", data: { ...subjectOf(channel), reason } });
}

/** For a receiver that has said that it is gone. */
export const disableFor = (id: string, reason: string): Promise<void> =>
  runtime().db.transaction(async (tx) => {
    const [channel] = await tx.select().from(channels).where(eq(channels.id, id)).for("no key update");
    if (channel?.disabledAt === null) await disable(tx, SYSTEM, channel, reason);
  });

/** Takes a channel that the transaction has locked. */
export async function switchChannel(tx: Transaction, by: Actor, channel: ChannelRow, enabled: boolean): Promise<void> {
  if (enabled === (channel.disabledAt === null)) return;
  if (!enabled) return disable(tx, by, channel, null);
  await tx.update(channels).set({ disabledAt: null }).where(eq(channels.id, channel.id));
  await recordAudit(tx, by, { action: "channel.enabled", data: subjectOf(channel) });
}

export async function deleteChannel(actor: Actor, id: string): Promise<void> {
  authorize(actor, "install.configure");
  await runtime().db.transaction(async (tx) => {
    const channel = await lockChannel(tx, id);
    await tx
      .update(channels)
      .set({ deletedAt: sql`now()`, disabledAt: sql`now()`, settings: {}, secrets: "" })
      .where(eq(channels.id, id));
    await closeWaiting(tx, { channelId: id }, closureFor({ deletedAt: true }));
    await recordAudit(tx, actor, { action: "channel.deleted", data: subjectOf(channel) });
  });
}
