import type { ActorRef } from "@/db/types";
import type { AuditEvent } from "./actions";

export type { AccountEvent } from "@/lib/audit/actions/accounts";
export type { ChannelEvent } from "@/lib/audit/actions/channels";
export type { DecisionData, ReviewEvent, ReviewEventBody } from "@/lib/audit/actions/reviews";
export type { AuditEvent } from "./actions";

export type AuditAction = AuditEvent["action"];

/** Never stored. It is how a row reads that Holdshort cannot have written, so that no reader trips over its contents. */
interface Damage {
  action: "audit.damaged";
  data: { damaged_columns: string[]; stored_action: string; stored_actor_type: string; stored_data: string };
}

/** Stands for a stored time that is none. */
export const UNKNOWN_TIME = new Date(0).toISOString();

export type AuditRow = (AuditEvent | Damage) & {
  id: number;
  at: string;
  actor: ActorRef;
  review_id: string | null;
  /** `erased` says that the row's text is gone, and that blanks stand in its place. */
  data: { erased?: true };
};

export const DECISION_ACTIONS = [
  "review.approved",
  "review.edited",
  "review.rejected",
  "review.answered",
  "review.requeued",
] as const;

export type DecisionRow = Extract<AuditRow, { action: (typeof DECISION_ACTIONS)[number] }>;

export const isDecision = (row: AuditRow): row is DecisionRow => DECISION_ACTIONS.some((it) => it === row.action);
