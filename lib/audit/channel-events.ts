import type { Kind, Level } from "@/db/types";

interface Subject {
  channel_id: string;
  name: string;
  type: string;
}

/** A channel as it was saved. Of its settings, only the hosts that it sends to are recorded. */
interface Saved extends Subject {
  hosts: string[];
  agent: string | null;
  queues: string[];
  priorities: Level[];
  kinds: Kind[];
}

export type ChannelEvent =
  | { action: "channel.created"; data: Saved }
  | { action: "channel.edited"; data: Saved & { changed_settings: string[] } }
  | { action: "channel.secret_rotated" | "channel.enabled" | "channel.deleted"; data: Subject }
  /** `reason` is the receiver's answer, if that is what disabled it. */
  | { action: "channel.disabled"; data: Subject & { reason: string | null } }
  | { action: "channel.tested"; data: Subject & { delivered: boolean } }
  | { action: "delivery.retried"; data: Subject & { delivery_id: string } };
