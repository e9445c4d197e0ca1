import type { Change, DecisionType, Kind, Level, Role, StaleField, Status, Summary } from "@/db/types";
import type { Channel } from "@/lib/access/types";
import type { RefusalCode } from "@/lib/errors";

/** What was seen and what was done. Secrets are masked in all of it. */
export interface DecisionData {
  /** The version that the actor saw. */
  version: number;
  checksum: string;
  title: string;
  summary: Summary;
  /** Of the arguments that were shown. */
  seen_arguments_digest: string | null;
  /** Of the arguments as decided. */
  arguments_digest: string | null;
  changes: Change[];
  note: string | null;
  context: string | null;
  answer: string | null;
  option: { id: string; label: string } | null;
  to_agent: string | null;
  risk: Level;
  confirmed: boolean;
  /** One of many that were decided with one click. */
  bulk: boolean;
  queue: string;
  role: Role | null;
  channel: Channel | null;
  /** For an approval or an edit by a person. The review stays pending while `have` is less than `needed`. */
  approvals: { have: number; needed: number } | null;
  /** The queue that took an edit over. */
  moved_to: string | null;
  rule: string | null;
  policy_version: number | null;
}

/** Which model wrote something, and from what. */
export interface ModelWork {
  model: string;
  prompt: string;
  prompt_version: number;
  trimmed: boolean;
}

interface ReviewEventData {
  "review.created": {
    kind: Kind;
    risk: Level;
    priority: Level;
    queue: string;
    deadline: string;
    checksum: string;
    arguments_digest: string | null;
    degraded: boolean;
    rule: string | null;
    policy_version: number | null;
    approvals_needed: number;
  };
  "review.drafted": ModelWork & { attempts: number; version: number; checksum: string; priority: Level };
  "review.draft_failed": { model: string; attempts: number; reason: string };
  "review.draft_skipped": { reason: string };
  "review.summarized": ModelWork & { version: number; summary_id: string };
  "review.summary_requested": { version: number };
  "review.approved": DecisionData;
  "review.edited": DecisionData;
  "review.rejected": DecisionData;
  "review.answered": DecisionData;
  "review.requeued": DecisionData;
  "review.expired": { deadline: string; queue: string };
  "review.escalated": { from: string; to: string; deadline: string; cause: "deadline" | "unreachable" };
  "review.assigned": { to: string; was: string | null; until: string };
  "review.unassigned": { was: string };
  "review.moved": { from: string; to: string; note: string | null };
  "review.extended": { was_due: string; deadline: string; note: string | null };
  "review.commented": { text: string };
  /** If `was` is `pending`, one approval or an edit was taken back. `undone` leads back to the agent's proposal. */
  "review.revoked": {
    was: Status;
    decision: DecisionType | null;
    note: string | null;
    version: number;
    undone?: Change[];
    arguments_digest?: string | null;
  };
  "review.approval_voided": { stale: StaleField[] };
  "review.halt_lifted": { status: Status; note: string | null };
  "review.reopened": {
    stale: StaleField[];
    version: number;
    /** If a restore is the cause: the status in the backup, and the mark that the review got. */
    restored?: { was: Status; note: string };
    /** If handed-over work has come back: why. */
    uncollected?: string;
  };
  "review.withdrawn": { was: Status; reason: string | null };
  "review.revealed": { part: "original" | "payload" | "arguments"; channel: Channel };
  /** `digest` is of what was released: the arguments of a run, else the payload. */
  "review.resumed": { action: "run" | "continue"; digest: string; version: number };
  "review.resume_refused": { code: RefusalCode; detail: string };
  "review.abort_delivered": { status: Status };
  "review.outcome_unknown": { resumed_at: string };
  "review.finished": { status: "succeeded" | "failed"; settled: boolean; note: string | null };
  /** `retention` is the period that applied, in words. */
  "review.purged": { retention: string };
}

/** In every row about a review, so that the row can be read without it. */
export interface ReviewSubject {
  number: number;
  agent: string;
  tool: string | null;
}

/** An event before its subject is added. */
export type ReviewEventBody = {
  [Action in keyof ReviewEventData]: { action: Action; data: ReviewEventData[Action] };
}[keyof ReviewEventData];

export type ReviewEvent = ReviewEventBody & { data: ReviewSubject };
