import { z } from "zod";
import { KINDS } from "@/db/types";
import { type EventOf, flag, level, text } from "./shapes";

const channel = z.object({ channel_id: text, name: text, type: text });

/** A channel as it was saved. Of its settings, only the hosts that it sends to are recorded. */
const saved = channel.extend({
  hosts: text.array(),
  agent: text.nullable(),
  queues: text.array(),
  priorities: level.array(),
  kinds: z.enum(KINDS).array(),
});

export const CHANNEL_EVENTS = {
  "channel.created": saved,
  "channel.edited": saved.extend({ changed_settings: text.array() }),
  "channel.secret_rotated": channel,
  "channel.enabled": channel,
  "channel.deleted": channel,
  /** `reason` is the receiver's answer, if that is what disabled it. */
  "channel.disabled": channel.extend({ reason: text.nullable() }),
  "channel.tested": channel.extend({ delivered: flag }),
  "delivery.retried": channel.extend({ delivery_id: text }),
};

export type ChannelEvent = EventOf<typeof CHANNEL_EVENTS>;
