import { and, count, inArray, isNull, ne } from "drizzle-orm";
import { channels, deliveries } from "@/db/schema";
import { listAgentNames } from "@/lib/agents/list-names";
import type { Actor } from "@/lib/base/actors";
import { Refusal } from "@/lib/base/errors";
import { authorize } from "@/lib/base/permissions";
import { runtime } from "@/lib/base/runtime";
import { DRIVERS } from "@/lib/notifications/drivers";
import type { ChannelChoices, DeliveryState, ListedChannel } from "@/lib/notifications/types";
import { currentPolicy } from "@/lib/policy/current";
import { decryptSecrets, driverOf } from "./read-channels";
import { hostsOf } from "./settings";

export async function listChannels(actor: Actor): Promise<ListedChannel[]> {
  authorize(actor, "install.configure");
  const { db } = runtime();
  const rows = await db.select().from(channels).where(isNull(channels.deletedAt)).orderBy(channels.name);
  const tallies = await db
    .select({ channelId: deliveries.channelId, state: deliveries.state, count: count() })
    .from(deliveries)
    .where(and(inArray(deliveries.state, ["queued", "retrying", "failed"]), ne(deliveries.reason, "test")))
    .groupBy(deliveries.channelId, deliveries.state);

  return rows.map((row) => {
    const { id, type, name, agent, queues, priorities, kinds, settings } = row;
    const secrets = decryptSecrets(row);
    const tally = (state: DeliveryState) =>
      tallies.find((tally) => tally.channelId === id && tally.state === state)?.count ?? 0;
    return {
      id,
      type,
      name,
      agent,
      queues,
      priorities,
      kinds,
      settings,
      secrets: Object.keys(secrets),
      hosts: hostsOf(driverOf(row), { ...settings, ...secrets }),
      enabled: row.disabledAt === null,
      last_delivered_at: row.lastDeliveredAt?.toISOString() ?? null,
      failing_since: row.failingSince?.toISOString() ?? null,
      last_error: row.lastError,
      waiting: tally("queued") + tally("retrying"),
      failed: tally("failed"),
    };
  });
}

export async function listChannelChoices(actor: Actor): Promise<ChannelChoices> {
  authorize(actor, "install.configure");
  const types = DRIVERS.map(({ type, label, description, fields, events }) => ({
    type,
    label,
    description,
    fields: fields.map(({ generate: _, ...field }) => field),
    mayBelongToAgent: events !== undefined,
  }));
  return { types, queues: (await currentPolicy(runtime().db)).queues, agents: await listAgentNames() };
}

export async function findChannel(actor: Actor, id: string): Promise<ListedChannel> {
  const channel = (await listChannels(actor)).find((each) => each.id === id.toLowerCase());
  if (!channel) throw new Refusal("not_found", "There is no such channel.");
  return channel;
}
