// The vocabulary and the shapes that are stored. This file imports nothing, so the browser can share it.

export const KINDS = ["checkpoint", "incomplete_task", "tool_failure", "snapshot", "clarification"] as const;
export type Kind = (typeof KINDS)[number];

export const STATUSES = ["pending", "decided", "resumed", "finished", "rejected", "expired", "withdrawn"] as const;
export type Status = (typeof STATUSES)[number];

/** Most pressing first, which is also the order in which the database sorts them. */
export const LEVELS = ["critical", "high", "medium", "low"] as const;
export type Level = (typeof LEVELS)[number];

export const DECISION_TYPES = ["approve", "edit", "reject", "answer", "requeue"] as const;
export type DecisionType = (typeof DECISION_TYPES)[number];

export const TIMEOUT_PATHS = ["abort", "escalate", "default"] as const;
export type TimeoutPath = (typeof TIMEOUT_PATHS)[number];

export const OUTCOME_STATUSES = ["succeeded", "failed", "unknown"] as const;
export type OutcomeStatus = (typeof OUTCOME_STATUSES)[number];

export const EFFECTS = ["allow", "deny", "review", "forward"] as const;
export type Effect = (typeof EFFECTS)[number];

export const ROLES = ["operator", "manager", "auditor", "admin"] as const;
export type Role = (typeof ROLES)[number];

export const ACTOR_TYPES = ["user", "agent", "policy", "timeout", "command", "system"] as const;
export type ActorType = (typeof ACTOR_TYPES)[number];

/** How a call to the model ended: with a reply that passed or failed validation, with none, or unsent. */
export const CALL_RESULTS = ["valid", "invalid", "timeout", "error", "capped"] as const;
export type CallResult = (typeof CALL_RESULTS)[number];

export const CALL_PURPOSES = ["summary", "draft", "test"] as const;
export type CallPurpose = (typeof CALL_PURPOSES)[number];

/** JSON kept as text, so that no digit and no key order is lost on the way. */
export type JsonText = string;

export interface ActorRef {
  type: ActorType;
  id: string | null;
  name: string;
}

/** A passkey as the audit names it. */
export interface PasskeyRef {
  id: string;
  name: string;
}

/** Something wrong at one place in a JSON document. */
export interface Issue {
  pointer: string;
  detail: string;
}

/** An alternative that an operator can pick with `answer`. */
export interface Option {
  id: string;
  label: string;
}

/** One value that differs between two sets of arguments. A null side means that the field is absent there. */
export interface Change {
  pointer: string;
  before: JsonText | null;
  after: JsonText | null;
}

/** A match with the text around it. */
export type Excerpt = [before: string, match: string, after: string];

/** What a model thinks that a person should look at. Code has found its quotation at `source`. */
export interface Concern {
  text: string;
  /** `index` counts the messages or the calls as the page lists them. `name` is that of a rule, or of a payload's field. */
  source: { in: "guidance" | "call" | "messages" | "calls" | "payload"; index?: number; name?: string };
  /** The source's own text, which the model's quotation matches word for word. */
  excerpt: Excerpt;
}

export interface Summary {
  text: string;
  source: "template" | "model";
  model: string | null;
  /** The rest only on a model's summary. */
  id?: string;
  parts?: Record<"asked" | "why" | "will_happen" | "undo" | "check", string>;
  /** Some of the context was left out of the prompt. */
  trimmed?: boolean;
  /** The model's server seems to have dropped a part of the prompt by itself. */
  prompt_cut?: boolean;
  concerns?: Concern[];
  /** How many more the model raised, which failed their checks and are not kept. */
  unverified_concerns?: number;
}

export interface ReplacedSummary {
  version: number;
  summary: Summary;
}

export interface Draft {
  status: "pending" | "done" | "failed" | "skipped";
  model: string | null;
  attempts: number;
}

export interface Decision {
  type: DecisionType;
  by: ActorRef;
  at: string;
  note: string | null;
  context: string | null;
  answer: string | null;
  /** The id of the chosen alternative. */
  option: string | null;
  to_agent: string | null;
  /** What an edit changed, with secrets masked. */
  changes: Change[];
  /** Only on an approval of arguments that were edited before it: who last edited them. */
  edited_by?: ActorRef;
  /** The grant that made this decision. */
  grant?: GrantRef;
  /** The grant that was given with this decision. */
  granted?: GrantTerms;
  /** Only on a rejection that comes from a stop of the session: who stopped it. */
  stopped_by?: ActorRef;
}

export interface GrantRef {
  id: string;
  by: ActorRef;
}

export interface GrantTerms {
  id: string;
  until: string;
  calls: number;
  vary: string[];
}

/** Why a grant ended before its time. */
export const GRANT_ENDINGS = ["revoked", "stopped", "access_lost", "tool_changed", "rule_changed", "restored"] as const;
export type GrantEnding = (typeof GRANT_ENDINGS)[number];

/** The part of an outcome that may be large or secret, and so is stored with the payload. */
export interface OutcomeData {
  result: JsonText | null;
  error: JsonText | null;
}

export interface Outcome extends OutcomeData {
  status: OutcomeStatus;
  by: ActorRef;
  at: string;
  /** Left by the person who settled an unknown outcome. */
  note: string | null;
}

/** What a checkpoint's approval rests on. If any of it differs at resume, the approval is stale. */
export interface Baseline {
  /** Absent if the checkpoint gave none. Null, here and in a precondition, means that a resume left it out. */
  toolVersion?: string | null;
  preconditions: [name: string, version: string | null][];
  registered: { listed: boolean; version: string | null; schemaDigest: string | null };
}

export interface StaleField {
  field: string;
  was: string | null;
  now: string | null;
}

/** What the agent and its tool's registration said about handling, kept so that the review can be routed again. */
export interface Asked {
  risk: Level | null;
  /** The registry's part of `risk`. A review stored by 0.1.0 does not tell the two apart. */
  toolRisk?: Level | null;
  priority: Level | null;
  confirmation: boolean;
  authority: string | null;
  timeoutMs: number | null;
  onTimeout: TimeoutPath | null;
  /** The policy that was in force when the review arrived. */
  policyVersion: number | null;
  /** The other tasks and sessions in which a call was posted again. */
  replayedIn?: { taskId: string | null; sessionId: string | null }[];
}

/** Which rule of which version of the policy caught a review, and why. */
export interface Routing {
  version: number | null;
  rule: string | null;
  effect: Effect;
  reason: string;
  /** The rules whose conditions could not be evaluated, if there were any. */
  unchecked?: string[];
  /** The rules whose guidance goes with the review, if any has some. Their text is in this version of the policy. */
  guided?: string[];
  /** The allow rules whose limits had no room for the call, each with the reason. */
  limits?: { rule: string; reason: string }[];
}

export interface Approval {
  by: ActorRef;
  /** When and in which queue it was given, and whether as an edit. Version 0.1.0 stored none of the three. */
  at?: string;
  queue?: string;
  edited?: boolean;
  note: string | null;
  context: string | null;
  /** Tells a retry of this approval from another request. */
  requestDigest: string | null;
}

/** Why a review is pending again. */
export interface Reopening {
  reason: "revoked" | "stale" | "restored" | "uncollected";
  by: ActorRef;
  at: string;
  /** Set by a restore, after which it may already have run. No later reopening clears it. */
  restored_at: string | null;
  note: string | null;
  stale: StaleField[];
}

/** Says that one audit signing key followed another. Each signs it, so whoever trusts either can trust the other. */
export interface Handover {
  from: string;
  to: string;
  from_signature: string;
  to_signature: string;
}

/** What an alert about an agent can be raised for. */
export const SIGNALS = ["clarifications", "answers", "validation", "snapshot_size"] as const;
export type Signal = (typeof SIGNALS)[number];

/** Why a sign-in through the identity provider was refused. */
export type SsoRefusal =
  "no_group" | "groups_withheld" | "disabled" | "no_email" | "unverified_email" | "email_taken" | "provider_error";

/** Stands for a secret in the masked copies. */
export const MASK = "••••••••";

/** What a resume tells the agent to do. */
export type ResumeAction = "run" | "continue" | "abort";

/** Where a review stands, as far as the followers of the audit need to know. */
export interface Standing {
  status: Status;
  queue: string;
  priority: Level;
  version: number;
  approvals: number;
  handedTo: string | null;
  drafting: boolean;
}

/** Where a write left its review. Only the write's last row has `was`: what differed before, or null for a new review. */
export type RecordedStanding = Standing & { was?: Partial<Standing> | null };

declare const hidden: unique symbol;

/** A stored value whose secrets are not masked. The type checker lets nothing read it but `unmasked`. */
export interface Whole<Value> {
  readonly [hidden]: Value;
}
