import { itemsWith, runBatched } from "@/db/batch";
import { serialize } from "@/lib/base/json/serialize";
import { decrypt, encrypt } from "@/lib/base/keyring/encrypt";
import { runtime } from "@/lib/base/runtime";
import type { Sending } from "@/lib/notifications/driver";
import type { AlertNotice, EventNotice, HeadNotice, TestNotice } from "@/lib/notifications/types";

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

// One that was made before the channel changed hands may hold another agent's token, so it is replaced.
const STORE = `
  with item as (select * from ${itemsWith("id uuid, agent text, event_id text, body text")}),
  stored as (
    insert into webhook_messages (delivery_id, agent, event_id, body) select id, agent, event_id, body from item
    on conflict (delivery_id) do update set agent = excluded.agent, body = excluded.body
    where webhook_messages.agent is distinct from excluded.agent
  )
  select first.body, item.ordinality from item,
  lateral (select body from webhook_messages where delivery_id = item.id and agent is not distinct from item.agent offset 0) first`;

/** Stored before it is first sent, so that not even a crash makes a repeat differ. */
export async function eventMessage({
  deliveryId,
  channel,
  notice,
}: Sending<unknown, unknown, EventNotice>): Promise<Message> {
  const [eventId, body] = [notice.event.id, serialize(notice.event)];
  const item = { id: deliveryId, agent: channel.agent, event_id: eventId, body: encrypt(body, deliveryId) };
  const [first] = (await runBatched(runtime().db, STORE, item)) ?? [];
  return { eventId, body: typeof first === "string" ? decrypt(first, deliveryId) : body };
}

/** Null if the channel may not have this notice. */
export function messageOf({ deliveryId, channel, notice }: Sending<unknown, unknown>): Message | null {
  if (notice.type === "test") return testMessage(deliveryId, notice);
  return notice.type === "alert" && channel.agent === null ? alertMessage(deliveryId, notice) : null;
}
