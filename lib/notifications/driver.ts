import type { z } from "zod";
import type { Queryable } from "@/db/client";
import type { EventType } from "@/lib/events/types";
import type { ReviewRow } from "@/lib/reviews/store/read-review";
import type { EventNotice, HeadNotice, Notice, Reason, SettingField, SettingValues } from "./types";

export type Result<Memory = never> = (
  | { status: "delivered" }
  /** There was nothing to send. */
  | { status: "skipped"; reason: string }
  /** The wait is the longer of `afterMs` and the schedule's. */
  | { status: "retry"; error: string; afterMs?: number | null }
  | { status: "failed"; error: string; disable?: boolean }
) & {
  /** Replaces what is kept for this channel and review. */
  memory?: Memory;
};

export interface Sending<Settings, Memory, Sent = Notice> {
  /** A UUID, the same at every attempt. */
  deliveryId: string;
  /** `agent` is set if the channel belongs to one agent. */
  channel: { id: string; name: string; agent: string | null };
  settings: Settings;
  notice: Sent;
  /** An email address, for a driver with `recipients`. A test goes to the admin who asked for it. */
  recipient: string | null;
  /** Null until a result has set it, and for any notice but one to people about a review. */
  memory: Memory | null;
  /** Aborted at shutdown, and when the attempt has taken too long. */
  signal: AbortSignal;
}

export interface Audience {
  reason: Reason;
  review: Pick<ReviewRow, "queue" | "priority">;
}

/** A type of channel. */
export interface Driver<Settings = unknown, Memory = unknown> {
  /** Stored with each channel, so it never changes. */
  type: string;
  label: string;
  /** One sentence, for choosing a type. */
  description: string;
  fields: (SettingField & { generate?: () => string })[];
  /** Reads the fields by name: a checkbox as a boolean, all else as trimmed text, with blank ones left out. */
  settings: z.ZodType<Settings>;
  /**
   * Makes it a type for programs, which get one delivery for each event of these types and may belong to an agent.
   * Without it, the channel is for people, and gets a notice when a review needs one of them and when that has ended.
   */
  events?: {
    types: readonly EventType[];
    send(sending: Sending<Settings, Memory, EventNotice>): Promise<Result<Memory>>;
  };
  /** Whether it keeps a message about each review, and so gets a `changed` notice when that is out of date. */
  updatesMessages?: boolean;
  /** How many of a channel's deliveries a replica sends at once. */
  concurrency: number;
  /** Whether a flood is gathered into digests. */
  digests: boolean;
  /** The wait before each retry. Up to a tenth is added at random. */
  retryDelaysMs: readonly number[];
  /** Makes one delivery for each email address. It runs in the follower's transaction, so it may only read `db`. */
  recipients?(db: Queryable, audience: Audience): Promise<string[]>;
  /** The same, for a health alert. */
  alertRecipients?(db: Queryable): Promise<string[]>;
  /** Whether a channel with these settings gets health alerts. Without it, all do. */
  takesAlerts?(settings: SettingValues): boolean;
  /** For a type that can carry heads of the audit chain. `everyMs` is undefined for a channel that wants none. */
  heads?: {
    everyMs(settings: SettingValues): number | undefined;
    send(notice: HeadNotice, settings: Settings, signal: AbortSignal): Promise<Result>;
  };
  /** May be called again for a delivery that arrived, as after a crash. Throwing counts as `retry`. */
  send(sending: Sending<Settings, Memory>): Promise<Result<Memory>>;
}
