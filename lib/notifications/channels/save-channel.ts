import { randomUUID } from "node:crypto";
import { and, eq, isNull, ne, sql } from "drizzle-orm";
import { z } from "zod";
import type { Transaction } from "@/db/client";
import { channels } from "@/db/schema";
import { KINDS, LEVELS } from "@/db/types";
import { recordAudit } from "@/lib/audit/record";
import type { Actor } from "@/lib/base/actors";
import { Refusal, refuseFields } from "@/lib/base/errors";
import { parseInput } from "@/lib/base/input/parse-input";
import { authorize } from "@/lib/base/permissions";
import { runtime } from "@/lib/base/runtime";
import type { Driver } from "@/lib/notifications/driver";
import type { ChannelInput, SavedChannel } from "@/lib/notifications/types";
import { currentPolicy } from "@/lib/policy/current";
import { isAgent } from "@/lib/reviews/post/admit";
import { type ChannelRow, driverOf, lockChannel, subjectOf, toColumns, valuesOf } from "./read-channels";
import { hostsOf, settleSettings, withGenerated } from "./settings";

const listOf = <Item extends z.ZodType>(item: Item) =>
  z
    .array(item)
    .max(1000)
    .default([])
    .transform((items) => [...new Set(items)]);

export const channelInput = z.strictObject({
  name: z.string().trim().min(1, "Required").max(80, "Use at most 80 characters"),
  agent: z.string().max(64).nullable().default(null),
  queues: listOf(z.string().max(200)),
  priorities: listOf(z.enum(LEVELS)),
  kinds: listOf(z.enum(KINDS)),
  settings: z.record(
    z.string(),
    z.union([z.string().max(16_384), z.number().transform(String), z.boolean(), z.null()]),
  ),
});
type Parsed = z.output<typeof channelInput>;

async function checkNames(tx: Transaction, driver: Driver, input: Parsed, old: ChannelRow | null): Promise<void> {
  const refuse = (pointer: string, detail: string) =>
    refuseFields("invalid_request", "The request is not valid", [{ pointer, detail }]);
  // Two saves of one name take turns, so the second is told why it cannot have it.
  await tx.execute(sql`select pg_advisory_xact_lock(hashtext('holdshort channel names'))`);
  const sameName = and(
    eq(channels.name, input.name),
    isNull(channels.deletedAt),
    old ? ne(channels.id, old.id) : undefined,
  );
  if (await tx.$count(channels, sameName)) throw refuse("/name", "Another channel has this name");
  if (input.agent !== null) {
    if (!driver.events) throw refuse("/agent", "A channel for people cannot belong to an agent");
    if (!(await isAgent(tx, input.agent))) throw refuse("/agent", "No agent has this name");
  }
  const known = [...(await currentPolicy(tx)).queues, ...(old?.queues ?? [])];
  const unknown = input.queues.find((queue) => !known.includes(queue));
  if (unknown !== undefined) throw refuse("/queues", `The policy has no queue named ${unknown}`);
}

export async function addChannel(actor: Actor, type: string, given: ChannelInput): Promise<SavedChannel> {
  authorize(actor, "install.configure");
  const driver = driverOf({ type });
  const input = parseInput(channelInput, given);
  const { settings, ...named } = input;
  const { values, generated } = settleSettings(driver, settings, null);
  const id = randomUUID();
  await runtime().db.transaction(async (tx) => {
    await checkNames(tx, driver, input, null);
    await tx.insert(channels).values({ id, type, ...named, ...toColumns(driver, id, values) });
    const data = { channel_id: id, type, ...named, hosts: hostsOf(driver, values) };
    await recordAudit(tx, actor, { action: "channel.created", data });
  });
  return { id, generated };
}

/** Takes a channel that the transaction has locked, and all of its fields anew. */
export async function rewriteChannel(tx: Transaction, actor: Actor, old: ChannelRow, given: unknown) {
  const input = parseInput(channelInput, given);
  const { settings, ...named } = input;
  const driver = driverOf(old);
  const stored = valuesOf(old);
  const { values, generated } = settleSettings(driver, settings, stored);
  await checkNames(tx, driver, input, old);
  await tx
    .update(channels)
    .set({ ...named, ...toColumns(driver, old.id, values) })
    .where(eq(channels.id, old.id));
  const changed = driver.fields.map(({ name }) => name).filter((name) => values[name] !== stored[name]);
  const data = { ...subjectOf(old), ...named, hosts: hostsOf(driver, values), changed_settings: changed };
  await recordAudit(tx, actor, { action: "channel.edited", data });
  return { id: old.id, generated };
}

/** Replaces the generated secrets, at once. */
export async function rotateSecret(actor: Actor, id: string): Promise<SavedChannel> {
  authorize(actor, "install.configure");
  return runtime().db.transaction(async (tx) => {
    const channel = await lockChannel(tx, id);
    const driver = driverOf(channel);
    const kept = valuesOf(channel);
    for (const { name, secret } of driver.fields) if (secret === "generated") delete kept[name];
    const { values, generated } = withGenerated(driver, kept);
    if (!generated.length) throw new Refusal("conflict", "This channel's secrets are entered. Edit it to change them.");
    await tx
      .update(channels)
      .set(toColumns(driver, id, values))
      .where(eq(channels.id, id));
    await recordAudit(tx, actor, { action: "channel.secret_rotated", data: subjectOf(channel) });
    return { id, generated };
  });
}
