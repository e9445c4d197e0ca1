import type { EventType } from "./types";

/** Whether agents get each type. How the team works on a review, and who looked at a secret, is not their business. */
const FOR_AGENTS: Record<EventType, boolean> = {
  "review.created": true,
  "review.drafted": true,
  "review.draft_failed": true,
  "review.draft_skipped": true,
  "review.summarized": true,
  "review.summary_requested": false,
  "review.approved": true,
  "review.edited": true,
  "review.rejected": true,
  "review.answered": true,
  "review.requeued": true,
  "review.expired": true,
  "review.escalated": true,
  "review.assigned": false,
  "review.unassigned": false,
  "review.moved": true,
  "review.extended": true,
  "review.commented": false,
  "review.revoked": true,
  "review.approval_voided": true,
  "review.halt_lifted": true,
  "review.reopened": true,
  "review.withdrawn": true,
  "review.revealed": false,
  "review.resumed": true,
  // The agent has had the refusal. As an event it would wake the agent to be refused again, without end.
  "review.resume_refused": false,
  "review.abort_delivered": true,
  "review.outcome_unknown": true,
  "review.finished": true,
  "review.purged": true,
};

export const EVENT_TYPES = Object.keys(FOR_AGENTS) as EventType[];
export const KEPT_FROM_AGENTS = EVENT_TYPES.filter((type) => !FOR_AGENTS[type]);
