import type { AuditAction } from "@/lib/audit/types";

/** The choices of the action filter, by group. */
export const ACTION_LABELS: Record<string, Partial<Record<AuditAction, string>>> = {
  Decisions: {
    "review.approved": "Approved",
    "review.edited": "Approved with edits",
    "review.rejected": "Rejected",
    "review.answered": "Answered",
    "review.requeued": "Requeued",
    "review.revoked": "Revoked",
  },
  Reviews: {
    "review.created": "Created",
    "review.revealed": "Secrets revealed",
    "review.escalated": "Escalated",
    "review.expired": "Expired",
    "review.withdrawn": "Withdrawn",
    "review.reopened": "Reopened as stale",
    "review.resumed": "Resumed",
    "review.resume_refused": "Resume refused",
    "review.abort_delivered": "Agent told to stop",
    "review.outcome_unknown": "Outcome unknown",
    "review.finished": "Finished",
  },
  Model: {
    "review.summarized": "Summary written",
    "review.summary_requested": "New summary asked for",
    "review.drafted": "Payload drafted",
    "review.draft_failed": "Draft failed",
    "review.draft_skipped": "Draft skipped",
  },
  Agents: {
    "agent.created": "Agent created",
    "key.created": "Key created",
    "key.rotated": "Key rotated",
    "key.revoked": "Key revoked",
    "tools.registered": "Tools registered",
    "task.ended": "Task ended",
  },
  Settings: {
    "policy.applied": "Policy applied",
  },
  Users: {
    "user.created": "User added",
    "user.invited": "User invited",
    "user.joined": "Invitation accepted",
    "user.renamed": "Name changed",
    "user.role_changed": "Role changed",
    "user.disabled": "User disabled",
    "user.enabled": "User enabled",
    "token.created": "Token created",
    "token.revoked": "Token revoked",
  },
  "Signing in": {
    "user.signed_in": "Signed in",
    "user.signed_out": "Signed out",
    "sign_in.failed": "Sign-in refused",
    "sign_in.throttled": "Sign-in paused",
    "password.changed": "Password changed",
    "password.reset": "Password reset",
    "setup_link.issued": "Setup link printed",
  },
};
