import type { Caller } from "@/lib/base/actors";
import { runtime } from "@/lib/base/runtime";
import { maskId } from "@/lib/masking/mask";
import { MASK } from "@/lib/masking/types";
import type { PayloadRow, ReviewRow, StoredReview } from "@/lib/reviews/store/read-review";
import {
  shownArguments,
  shownDecision,
  shownOptions,
  shownOutcome,
  shownPayload,
  unmasked,
} from "@/lib/reviews/store/secrets";
import type { Assignee, ListedReview, Option, OutcomeData, Review, ReviewHead } from "@/lib/reviews/types";
import { resumeToken } from "./resume-token";

export type CallColumns = Pick<PayloadRow, "arguments" | "maskedArguments" | "outcomeData" | "maskedOutcomeData">;

export const reviewUrl = (id: string): string => `${runtime().publicUrl}/reviews/${id}`;

const ID_PATHS = [
  ["checkpointId", "/payload/checkpoint_id"],
  ["sessionId", "/payload/session_id"],
  ["taskId", "/payload/task_id"],
  ["correlationId", "/payload/correlation_id"],
  ["groupId", "/payload/group_id"],
] as const;

type IdColumns = Pick<ReviewRow, (typeof ID_PATHS)[number][0] | "maskedPaths" | "purgedAt">;

/** An id is hardly ever a secret, and can be one only where the payload has, or may have had, something masked. */
export function shownId<Id extends string | null>(row: IdColumns, id: Id): Id | string {
  if (id === null || !(row.maskedPaths.length || row.purgedAt)) return id;
  const shown = maskId(id);
  const repeatsSecret = ID_PATHS.some(([column, path]) => row[column] === id && row.maskedPaths.includes(path));
  return shown === id && repeatsSecret ? MASK : shown;
}

export const shownOption = (row: ReviewRow, id: string | null): Option | null =>
  shownOptions(row)[row.options.findIndex((option) => option.id === id)] ?? null;

export function assigneeOf({ assigneeId, assigneeName, assignedUntil }: ReviewRow, now: Date): Assignee | null {
  if (!assigneeName || !assignedUntil || assignedUntil <= now) return null;
  return { type: "user", id: assigneeId, name: assigneeName, until: assignedUntil.toISOString() };
}

/** Agents get whole values. Everyone else gets those in which whatever may be a secret is masked. */
export function presentHead(caller: Caller, row: ReviewRow, outcomeData: OutcomeData | null = null): ReviewHead {
  const isAgent = caller.type === "agent";
  const label = <Id extends string | null>(id: Id) => (isAgent ? id : shownId(row, id));
  return {
    id: row.id,
    number: row.number,
    url: reviewUrl(row.id),
    kind: row.kind,
    status: row.status,
    version: row.version,
    agent: row.agent,
    to_agent: row.toAgent,
    handed_to: row.handedTo,
    session_id: label(row.sessionId),
    task_id: label(row.taskId),
    correlation_id: label(row.correlationId),
    group_id: label(row.groupId),
    requested_by: row.requestedBy,
    risk: row.risk,
    priority: row.priority,
    queue: row.queue,
    policy: isAgent ? { ...row.routing, reason: null, limits: undefined } : row.routing,
    escalated: row.escalated,
    assignee: assigneeOf(row, new Date()),
    created_at: row.createdAt.toISOString(),
    deadline: row.deadline.toISOString(),
    on_timeout: row.onTimeout,
    escalates_to: row.onTimeout === "escalate" ? (row.escalateTo[0] ?? null) : null,
    default_option: isAgent ? row.defaultOption : (shownOption(row, row.defaultOption)?.id ?? null),
    agent_last_seen_at: row.agentLastSeenAt?.toISOString() ?? null,
    resumed_at: row.resumedAt?.toISOString() ?? null,
    purged_at: row.purgedAt?.toISOString() ?? null,
    allowed_decisions: row.allowedDecisions,
    options: isAgent ? row.options : shownOptions(row),
    requires_confirmation: row.requiresConfirmation,
    confirm_with: row.requiresPasskey ? "passkey" : null,
    approvals: { needed: row.approvalsNeeded, by: row.approvals.map(({ by }) => by) },
    halting: row.halting,
    title: row.title,
    summary: row.summary,
    draft: row.draft,
    checksum: row.checksum,
    masked_paths: row.maskedPaths,
    degraded: row.degraded,
    warnings: row.warnings,
    decision: isAgent ? row.decision : shownDecision(row),
    reopening: row.reopening,
    withdrawal_reason: row.withdrawalReason,
    outcome: row.outcome && { ...row.outcome, result: null, error: null, ...outcomeData },
    ...(isAgent && { resume_token: resumeToken(row, caller.name) }),
  };
}

export function presentListed(caller: Caller, row: ReviewRow, columns: CallColumns): ListedReview {
  const isAgent = caller.type === "agent";
  const text = isAgent ? unmasked(columns.arguments) : shownArguments(columns);
  const head = presentHead(caller, row, isAgent ? unmasked(columns.outcomeData) : shownOutcome(columns));
  return { ...head, tool_call: row.tool === null || text === null ? null : { name: row.tool, arguments: text } };
}

export function presentReview(caller: Caller, { row, payload }: StoredReview): Review {
  const text = caller.type === "agent" ? unmasked(payload.payload) : shownPayload(payload);
  return { ...presentListed(caller, row, payload), payload: row.purgedAt ? null : text };
}
