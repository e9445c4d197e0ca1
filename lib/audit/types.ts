import type { ActorRef } from "@/db/types";
import type { Review } from "@/lib/reviews/types";
import type { AccountEvent } from "./account-events";
import type { AgentEvent } from "./agent-events";
import type { BackupEvent } from "./backup-events";
import type { ChannelEvent } from "./channel-events";
import type { HealthEvent } from "./health-events";
import type { PolicyEvent } from "./policy-events";
import type { ReviewEvent } from "./review-events";

export type { AccountEvent } from "./account-events";
export type { ChannelEvent } from "./channel-events";
export type { DecisionData, ReviewEvent, ReviewEventBody } from "./review-events";

type ExportEvent = { action: "audit.exported"; data: { format: string; filters: object } };
type RotationEvent = { action: "secret.rotated"; data: { public_key: string; previous_public_key: string } };

export type AuditEvent =
  | BackupEvent
  | ExportEvent
  | RotationEvent
  | ReviewEvent
  | AccountEvent
  | AgentEvent
  | PolicyEvent
  | ChannelEvent
  | HealthEvent;
export type AuditAction = AuditEvent["action"];

export type AuditRow = AuditEvent & { id: number; at: string; actor: ActorRef; review_id: string | null };

export interface ReviewRecord {
  review: Review;
  /** Oldest first. */
  history: AuditRow[];
  /** When it was read. */
  at: string;
}
