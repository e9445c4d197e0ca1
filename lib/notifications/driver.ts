import type { z } from "zod";
import type { Queryable } from "@/db/client";
import type { ReviewEvent } from "@/lib/audit/types";
import type { ReviewRow } from "@/lib/reviews/store/read-review";
import type { HeadNotice, Notice, Reason, SettingField, SettingValues } from "./types";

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

export interface Sending<Settings, Memory> {
  /** A UUID, the same at every attempt. */
  deliveryId: string;
  /** `agent` is set if the channel belongs to one agent. */
  channel: { id: string; name: string; agent: string | null };
  settings: Settings;
  notice: Notice;
  /** An email address, for a driver with `recipients`. A test goes to the admin who asked for it. */
  recipient: string | null;
  /** Null until a result has set it, and for a notice that is not about one review. */
  memory: Memory | null;
  /** Aborted at shutdown, and when the attempt has taken too long. */
  signal: AbortSignal;
}

export interface Audience {
  reason: Reason;
  review: ReviewRow;
  /** For `ended`: who was told of the review. Nobody else gets the notice. */
  told: string[];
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
   * `attention`: reviews that need a person, and their end. The end is sent if any earlier notice was attempted, since
   * that may have arrived though its reply did not. A list: one `changed` notice for each audit row with such an
   * action. Only a channel that wants a list can belong to an agent.
   */
  wants: "attention" | readonly ReviewEvent["action"][];
  /** Whether a flood is gathered into digests. */
  digests: boolean;
  /** The wait before each retry. Up to a tenth is added at random. */
  retryDelaysMs: readonly number[];
  /** Makes one delivery for each email address. It runs in the writing transaction, so it may only read `db`. */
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
