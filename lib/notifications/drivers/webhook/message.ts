import { eq } from "drizzle-orm";
import { audit, webhookMessages } from "@/db/schema";
import { serialize } from "@/lib/base/json/serialize";
import { decrypt, encrypt } from "@/lib/base/keyring/encrypt";
import { runtime } from "@/lib/base/runtime";
import { KEPT_FROM_AGENTS } from "@/lib/events/audience";
import { presentEvent, selectEvents } from "@/lib/events/present";
import type { Sending } from "@/lib/notifications/driver";
import type { AlertNotice, HeadNotice, TestNotice } from "@/lib/notifications/types";

export interface Message {
  eventId: string;
  body: string;
}

const eventIdOf = (deliveryId: string) => `evt_${deliveryId.replaceAll("-", "")}`;

function testMessage(deliveryId: string, { at, by }: TestNotice): Message {
  const id = eventIdOf(deliveryId);
  return { eventId: id, body: serialize({ id, type: "channel.tested", timestamp: at, data: { by } }) };
}

function alertMessage(deliveryId: string, { cause, alertId, text, url }: AlertNotice): Message {
  const id = eventIdOf(deliveryId);
  const data = { alert_id: alertId, ...cause.data, text, url };
  return { eventId: id, body: serialize({ id, type: cause.action, timestamp: cause.at, data }) };
}

/** Named after the head, since a retry carries the newest: the same id always has the same body. */
export function headMessage({ head }: HeadNotice): Message {
  const id = `evt_${head.signature.slice(0, 32)}`;
  return { eventId: id, body: serialize({ id, type: "audit.head", timestamp: head.signed_at, data: head }) };
}

/** Stored before it is first sent, so that not even a crash makes a repeat differ. */
async function eventMessage(deliveryId: string, auditId: number, agent: string | null): Promise<Message | null> {
  const { db } = runtime();
  const [stored] = await db.select().from(webhookMessages).where(eq(webhookMessages.deliveryId, deliveryId));
  if (stored) {
    // One that was made before the channel changed hands may hold another agent's token, and is made anew.
    if (stored.agent === agent) return { eventId: stored.eventId, body: decrypt(stored.body, deliveryId) };
    await db.delete(webhookMessages).where(eq(webhookMessages.deliveryId, deliveryId));
  }

  const [row] = await selectEvents(db).where(eq(audit.id, auditId));
  if (!row) return null;
  const event = presentEvent(row, agent);
  const body = serialize(event);
  await db.insert(webhookMessages).values({ deliveryId, agent, eventId: event.id, body: encrypt(body, deliveryId) });
  return { eventId: event.id, body };
}

/** Null if the channel may not have this notice. */
export async function messageOf({ deliveryId, channel, notice }: Sending<unknown, unknown>): Promise<Message | null> {
  if (notice.type === "test") return testMessage(deliveryId, notice);
  if (notice.type === "alert") return channel.agent === null ? alertMessage(deliveryId, notice) : null;
  if (notice.type !== "review") return null;
  if (channel.agent !== null && KEPT_FROM_AGENTS.includes(notice.cause.action)) return null;
  return eventMessage(deliveryId, notice.cause.id, channel.agent);
}
