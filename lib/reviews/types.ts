import type {
  ActorRef,
  CallResult,
  Change,
  Decision,
  DecisionType,
  Draft,
  Issue,
  JsonText,
  Kind,
  Level,
  Option,
  Outcome,
  OutcomeStatus,
  Reopening,
  Routing,
  StaleField,
  Status,
  Summary,
  TimeoutPath,
} from "@/db/types";
import type { AuditRow } from "@/lib/audit/types";
import type { Effects, Evidence } from "@/lib/evidence/types";
import type { GrantInput, GrantOffer, Stop } from "@/lib/grants/types";
import type { CheckpointContent, ReviewContent } from "@/lib/payloads/types";
import type { Guidance } from "@/lib/policy/types";
import type { ShownInspection } from "@/lib/tools/types";

export * from "@/db/types";

/** What a decision counts as in figures, filters and labels. An approval of someone's edit is an edit. */
export const countedAs = ({ type, edited_by }: Decision): DecisionType => (edited_by ? "edit" : type);

export interface Assignee extends ActorRef {
  /** When the assignment lapses. */
  until: string;
}

/** A review without its bulky parts, as one caller may see it. Secrets are masked for users. */
export interface ReviewHead {
  id: string;
  number: number;
  url: string;
  kind: Kind;
  status: Status;
  version: number;
  agent: string;
  to_agent: string | null;
  handed_to: string | null;
  session_id: string | null;
  task_id: string | null;
  correlation_id: string;
  group_id: string | null;
  requested_by: string | null;
  risk: Level;
  priority: Level;
  queue: string;
  /** The reason is withheld from agents, since it quotes the rule. */
  policy: Omit<Routing, "reason"> & { reason: string | null };
  escalated: boolean;
  assignee: Assignee | null;
  created_at: string;
  deadline: string;
  on_timeout: TimeoutPath;
  /** Where it goes at the deadline, if it escalates. */
  escalates_to: string | null;
  default_option: string | null;
  agent_last_seen_at: string | null;
  resumed_at: string | null;
  purged_at: string | null;
  allowed_decisions: DecisionType[];
  options: Option[];
  requires_confirmation: boolean;
  confirm_with: "passkey" | null;
  approvals: { needed: number; by: ActorRef[] };
  /** It halts its task or session, until a person requeues or answers it, or lifts the halt. */
  halting: boolean;
  title: string;
  summary: Summary;
  draft: Draft | null;
  checksum: string;
  masked_paths: string[];
  degraded: boolean;
  warnings: Issue[];
  decision: Decision | null;
  reopening: Reopening | null;
  withdrawal_reason: string | null;
  outcome: Outcome | null;
  /** Only for agents. */
  resume_token?: string;
}

export interface ToolCall {
  name: string;
  arguments: JsonText;
}

export interface ListedReview extends ReviewHead {
  /** What would run now, edits included. */
  tool_call: ToolCall | null;
}

export interface Review extends ListedReview {
  payload: JsonText | null;
}

/** What a decision request holds. `arguments` is JSON text, so that it reaches the agent digit for digit. */
export interface DecisionInput {
  type: DecisionType;
  version: number;
  summary_id?: string | null;
  note?: string | null;
  context?: string | null;
  confirm?: boolean;
  arguments?: JsonText;
  answer?: string | null;
  option?: string | null;
  to_agent?: string | null;
  grant?: GrantInput;
}

/** What an edit would change, and where the policy would then put the review. */
export interface EditPreview {
  changes: Change[];
  /** The call's defaults and unlisted arguments, and whether it is unchecked. */
  inspection?: ShownInspection;
  rule: string | null;
  queue: string;
  risk: Level;
  /** The review would stay pending if `have` is less than `needed`. */
  approvals: { have: number; needed: number };
  requires_confirmation: boolean;
  confirm_with: "passkey" | null;
}

/**
 * The first four are pending: all, the user's own, due within the hour, and escalated. `unknown` has an outcome to
 * settle. `halted` is no longer pending and still halts a task.
 */
export const QUEUE_VIEWS = ["open", "mine", "due", "escalated", "unknown", "halted", "closed", "all"] as const;
export type QueueView = (typeof QUEUE_VIEWS)[number];

export interface QueuePage {
  items: ReviewHead[];
  next_cursor: string | null;
  counts: Record<Exclude<QueueView, "closed" | "all">, number>;
  /** False until the user can see a first review. */
  used: boolean;
  /** The database's clock, which is the one that deadlines follow. */
  now: string;
}

/**
 * What `revoke` takes back: the user's own approval of a pending review, the edit of a pending review, a decision that
 * no agent has collected, or the ending of a review that still halts its task.
 */
export type Revocable = "approval" | "edit" | "decision" | "ending";

export interface Repeat {
  id: string;
  number: number;
  status: Status;
  outcome: OutcomeStatus | null;
}

/** The part of the review page that changes as the review moves on. It is small, so the page can ask often. */
export interface ReviewState {
  review: ReviewHead;
  /** Oldest first. */
  timeline: AuditRow[];
  can: {
    /** The decisions that this user may make now. */
    decide: DecisionType[];
    /** Why an allowed decision is withheld from this user. */
    withheld: string | null;
    revoke: Revocable | null;
    lift: boolean;
    settle: boolean;
  };
  /** The arguments are not those that the agent proposed. */
  edited: boolean;
  /** Why approvals that were given no longer count. `review.approvals` leaves those out. */
  void_approvals: StaleField[];
  summary_progress: SummaryProgress | null;
  /**
   * The other reviews that halt this one's task or session, oldest first. They keep a call from running, and outlast the
   * lifting of this review's own halt. No `id` for one that the user may not see.
   */
  other_halts: { id: string | null; number: number }[];
  /** The latest rejection of the very same call by this agent. */
  rejected_before: { id: string; number: number; by: string; at: string; note: string | null } | null;
  /** Another review of the very same call in this session: the latest that was let through, or else one that still waits. */
  repeats: Repeat | null;
  /** The stop that its session is under now. */
  stop: Stop | null;
  now: string;
}

/** The bulky part of the review page. It changes only with `version`, which is the version to decide on. */
export interface ReviewBody {
  version: number;
  tool_call: ToolCall | null;
  /** These two as the person who decides sees them. On the page they take the place of those in the state. */
  masked_paths?: string[];
  options?: Option[];
  /** From the agent's proposal to `tool_call`. */
  changes: Change[];
  /** From the agent's registry. */
  tool_description: string | null;
  /** The registered schema, else the posted one. */
  input_schema: JsonText | null;
  /** The call's defaults and unlisted arguments, and whether it is unchecked. */
  inspection?: ShownInspection;
  content: ReviewContent;
  evidence: Evidence;
  guidance: Guidance[];
  effects: Effects[];
  grant_offer: GrantOffer | null;
  /** The agents that a requeue can go to. */
  agents: string[];
}

export interface Person {
  id: string;
  email: string;
  name: string;
}

export interface Comment {
  id: number;
  by: ActorRef;
  at: string;
  text: string;
}

/** Oldest first. */
export const commentsByOthers = ({ timeline }: ReviewState, userId: string | null): Comment[] =>
  timeline.flatMap((row) =>
    row.action === "review.commented" && !row.data.erased && row.actor.id !== userId
      ? [{ id: row.id, by: row.actor, at: row.at, text: row.data.text }]
      : [],
  );

const DAY_MS = 86_400_000;

/** The agent wrote the checkpoint longer ago than it said that it could wait, or else over a day ago. */
export const isOutdated = ({ timestamp, timeout_threshold }: CheckpointContent, now: number): boolean =>
  !!timestamp && now - Date.parse(timestamp) > (timeout_threshold ?? DAY_MS);

/** What a post would meet, if it is not refused. */
export interface Checked {
  degraded: boolean;
  warnings: Issue[];
  /** Its key is in use, so it would return this review and make none. */
  replay_of?: Pick<ReviewHead, "id" | "number" | "status">;
  /** The rule that would reject it as it arrives. */
  denied_by?: string;
  /** The policy would let it pass without a person. Only for users. */
  passed_by?: Pick<Routing, "rule" | "effect">;
}

export type BulkResult = { id: string } & ({ ok: true; status: Status } | { ok: false; code: string; detail: string });

/** What lies around a review, as far as the user may see it. */
export interface Surroundings {
  /** This agent's latest calls of the same tool that a person decided, newest first. */
  precedent: ReviewHead[];
  /** The calls of its model turn, itself included, in order. */
  turn: ReviewHead[];
  /** The reviews of its session that came before it: how many there are, and the latest of them, oldest first. */
  earlier: { total: number; latest: ReviewHead[] };
  assignable: Person[];
  /** Where this user may move it. */
  queues: string[];
}

/** One agent's reviews under one session id, oldest first, as far as the user may see them. */
export interface SessionPage {
  items: ReviewHead[];
  next_cursor: string | null;
  total: number;
  /** Those that used the same id, as the receiver of a handoff may. */
  other_agents: string[];
  stop: Stop | null;
}

export interface BulkCall {
  /** Its call is of its version, and is left out if it cannot be shown whole. */
  review: ListedReview;
  /** Why it cannot be decided that way together with others. */
  barred: Record<"approve" | "reject", string | null>;
  /** What colleagues, other reviews or time have added. It bars an approval, and is read before a rejection. */
  caution: string | null;
}

/** How the model's summary of a pending review is coming along. */
export interface SummaryProgress {
  writing: boolean;
  /** How the last call ended, if it gave no summary. */
  failure: Exclude<CallResult, "valid"> | null;
}

/** What a missed deadline did to a review. */
export const MISSES = ["expired", "escalated", "defaulted"] as const;
export type Miss = (typeof MISSES)[number];

/** What followed an answered clarification. */
export const AFTER_ANSWERS = ["unblocked", "asked_again", "failed", "unknown"] as const;
export type AfterAnswer = (typeof AFTER_ANSWERS)[number];
