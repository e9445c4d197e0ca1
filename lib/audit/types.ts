import type { ActorRef } from "@/db/types";
import type { AccountEvent } from "./account-events";
import type { AgentEvent } from "./agent-events";
import type { ChannelEvent } from "./channel-events";
import type { HealthEvent } from "./health-events";
import type { PolicyEvent } from "./policy-events";
import type { ReviewEvent } from "./review-events";

export type { AccountEvent } from "./account-events";
export type { ChannelEvent } from "./channel-events";
export type { DecisionData, ReviewEvent, ReviewEventBody } from "./review-events";

export type AuditEvent = ReviewEvent | AccountEvent | AgentEvent | PolicyEvent | ChannelEvent | HealthEvent;
export type AuditAction = AuditEvent["action"];

export type AuditRow = AuditEvent & { id: number; at: string; actor: ActorRef; review_id: string | null };
