import { and, eq, isNull } from "drizzle-orm";
import { z } from "zod";
import type { Queryable } from "@/db/client";
import { channelMemories, channels } from "@/db/schema";
import { Refusal } from "@/lib/base/errors";
import { decrypt, encrypt } from "@/lib/base/keyring/encrypt";
import type { Driver } from "@/lib/notifications/driver";
import { findDriver } from "@/lib/notifications/drivers";
import type { SettingValues } from "@/lib/notifications/types";

export type ChannelRow = typeof channels.$inferSelect;

export const subjectOf = ({ id, name, type }: Pick<ChannelRow, "id" | "name" | "type">) => ({
  channel_id: id,
  name,
  type,
});

export function driverOf({ type }: { type: string }): Driver {
  const driver = findDriver(type);
  if (!driver) throw new Refusal("invalid_request", "This version of Holdshort has no such type of channel.");
  return driver;
}

/** In a transaction, the row stays locked to its end. */
export async function lockChannel(db: Queryable, id: string): Promise<ChannelRow> {
  const wanted = and(eq(channels.id, id), isNull(channels.deletedAt));
  const [row] = z.guid().safeParse(id).success
    ? await db.select().from(channels).where(wanted).for("no key update")
    : [];
  if (!row) throw new Refusal("not_found", "There is no such channel. It may have been deleted.");
  return row;
}

export const decryptSecrets = (row: ChannelRow): Record<string, string> => JSON.parse(decrypt(row.secrets, row.id));

/** Every setting, secrets included. */
export const valuesOf = (row: ChannelRow): SettingValues => ({ ...row.settings, ...decryptSecrets(row) });

export function toColumns(driver: Driver, id: string, values: SettingValues): Pick<ChannelRow, "settings" | "secrets"> {
  const secret = new Set(driver.fields.filter((field) => field.secret).map(({ name }) => name));
  const part = (isSecret: boolean) =>
    Object.fromEntries(Object.entries(values).filter(([name]) => secret.has(name) === isSecret));
  return { settings: part(false), secrets: encrypt(JSON.stringify(part(true)), id) };
}

/** The enabled channels of one type, oldest first, with their secrets. Never show the result. */
export async function openChannels<Settings>(db: Queryable, driver: Pick<Driver<Settings>, "type" | "settings">) {
  const rows = await db
    .select()
    .from(channels)
    .where(and(eq(channels.type, driver.type), isNull(channels.disabledAt)))
    .orderBy(channels.createdAt);
  return rows.map((row) => ({ id: row.id, name: row.name, settings: driver.settings.parse(valuesOf(row)) }));
}

export async function recall(db: Queryable, channelId: string, reviewId: string): Promise<unknown> {
  const [row] = await db
    .select()
    .from(channelMemories)
    .where(and(eq(channelMemories.channelId, channelId), eq(channelMemories.reviewId, reviewId)));
  return row?.memory ?? null;
}

export async function remember(db: Queryable, channelId: string, reviewId: string, memory: unknown): Promise<void> {
  await db
    .insert(channelMemories)
    .values({ channelId, reviewId, memory })
    .onConflictDoUpdate({ target: [channelMemories.channelId, channelMemories.reviewId], set: { memory } });
}
