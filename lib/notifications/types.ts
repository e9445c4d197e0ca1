import type { deliveries } from "@/db/schema";
import type { AlertEvent } from "@/lib/audit/actions/health";
import type { Head } from "@/lib/audit/chain/types";
import type { AuditRow, ReviewEvent } from "@/lib/audit/types";
import type { Event } from "@/lib/events/types";
import type { Kind, Level, ListedReview, ReviewHead } from "@/lib/reviews/types";

/** Why a review needs a person now. */
export const ATTENTION_REASONS = ["arrived", "reopened", "escalated", "moved", "reminder"] as const;

/** `ended` follows one of the above, once the review is no longer pending. `changed` calls for nobody. */
export type Reason = (typeof ATTENTION_REASONS)[number] | "ended" | "changed";

export interface ReviewNotice {
  type: "review";
  reason: Reason;
  /** The row that caused the notice. For a reminder, the one that set the deadline. */
  cause: Extract<AuditRow, { action: ReviewEvent["action"] }>;
  /** As it is at this attempt, with secrets masked. It is pending for every reason but `ended` and `changed`. */
  review: ListedReview;
  /** The payload's `trace_url`, if that is an http or https address. */
  traceUrl: string | null;
}

/** Stands for the notices that came too fast to be sent one by one. */
export interface DigestNotice {
  type: "digest";
  /** The most pressing of those that are still pending, masked. Never empty. */
  reviews: ReviewHead[];
  total: number;
  /** The queue's page. */
  url: string;
}

export interface TestNotice {
  type: "test";
  /** The email address of the admin who asked for it. */
  by: string;
  at: string;
  /** The channels' page. */
  url: string;
}

/** A health signal has turned bad, or has recovered. */
export interface AlertNotice {
  type: "alert";
  cause: Extract<AuditRow, { action: AlertEvent["action"] }>;
  /** The same when an alert is raised and when it is cleared. */
  alertId: number;
  /** Neither holds anything that an agent wrote. */
  title: string;
  text: string;
  /** The agent's insights. */
  url: string;
}

export type Notice = ReviewNotice | DigestNotice | TestNotice | AlertNotice;

/** One event of a review. Only a driver with `events` gets one. */
export interface EventNotice {
  type: "event";
  event: Event;
}

/** The newest head of the audit chain. Only a driver with `heads` gets one. */
export interface HeadNotice {
  type: "head";
  head: Head;
}

/** One setting of a type of channel, as the form shows it. */
export interface SettingField {
  name: string;
  label: string;
  hint?: string;
  /** `url` and `host` are checked for refused addresses when they are saved. */
  input: "text" | "url" | "host" | "number" | "select" | "checkbox" | "textarea";
  /** For `select`. */
  choices?: { value: string; label: string }[];
  /** What a new channel's form starts with. */
  initial?: string | boolean;
  placeholder?: string;
  optional?: boolean;
  /** Encrypted, and never shown again. A `generated` secret has no input: it is made here and shown once. */
  secret?: "entered" | "generated";
  /** Says where the secrets are sent, so changing it calls for all of them anew. */
  destination?: boolean;
}

export type SettingValues = Record<string, string | boolean>;

/** What the form needs to know of a driver. */
export interface ChannelType {
  type: string;
  label: string;
  description: string;
  fields: SettingField[];
  mayBelongToAgent: boolean;
}

/** Which reviews a channel gets. An empty list lets everything through. */
export interface Filter {
  agent: string | null;
  queues: string[];
  priorities: Level[];
  kinds: Kind[];
}

export interface ChannelInput extends Partial<Filter> {
  name: string;
  /** On an edit, a secret that is blank or left out is kept, and one that is null is removed. */
  settings: Record<string, string | boolean | null>;
}

export interface SavedChannel {
  id: string;
  /** The secrets that were just generated. They are never shown again. */
  generated: { name: string; label: string; hint?: string; value: string }[];
}

export interface ListedChannel extends Filter {
  id: string;
  type: string;
  name: string;
  /** Without the secret ones. */
  settings: SettingValues;
  /** The names of the secret settings that have a value. */
  secrets: string[];
  hosts: string[];
  enabled: boolean;
  last_delivered_at: string | null;
  failing_since: string | null;
  last_error: string | null;
  /** How many deliveries are queued or retrying, and how many have failed. */
  waiting: number;
  failed: number;
}

export type DeliveryRow = typeof deliveries.$inferSelect;
export type DeliveryState = DeliveryRow["state"];

export interface ListedDelivery {
  id: string;
  created_at: string;
  channel: { id: string; name: string };
  recipient: string | null;
  reason: DeliveryRow["reason"];
  /** The action of the audit row that caused it. */
  action: string | null;
  review: { id: string; number: number; title: string } | null;
  state: DeliveryState;
  attempts: number;
  due_at: string;
  detail: string | null;
  can_retry: boolean;
}

export interface TestResult {
  delivered: boolean;
  detail: string | null;
}

/** What the form of a channel offers. */
export interface ChannelChoices {
  types: ChannelType[];
  queues: string[];
  agents: string[];
}
