/** What a run saw, in a form that the checks can judge with nothing running. Arguments are always JSON text. */
export interface History {
  version: 1;
  seed: number;
  /** How many cycles were asked for. */
  wanted: number;
  cycles: Cycle[];
  faults: Record<Fault, number>;
  /** How often PostgreSQL's own log says that it recovered from a crash. */
  recoveries: number;
  /** How often PgBouncer logged a message from PostgreSQL that it had no client for. */
  strayPackets: number;
  /** Requests by their status, or by why there was none. */
  replies: Record<string, number>;
  /** Those that the receiver accepted, oldest first, repeats included. */
  notices: Notice[];
  reviews: StoredReview[];
  audit: AuditRow[];
  chain: { whole: boolean; rows: number; report: string };
}

export const FAULTS = [
  "replica killed",
  "PostgreSQL crashed",
  "PgBouncer killed",
  "both replicas killed",
  "reply dropped",
  "request cut short",
  "webhook reply dropped",
] as const;
export type Fault = (typeof FAULTS)[number];

export const SCENARIOS = [
  "approve",
  "competing resumes",
  "reject",
  "long wait",
  "edit",
  "expiry",
  "competing decisions",
  "allowed by a rule",
  "decision at the deadline",
  "denied by a rule",
  "under a limit",
  "under a grant",
] as const;
/** The most calls that the limit allows for one value, and that one grant passes. */
export const LIMIT = 3;
export const GRANTED_CALLS = 2;

export type Scenario = (typeof SCENARIOS)[number];

/** What the agents and the people of one review sent, and were told. */
export interface Cycle {
  /** Its idempotency key and its correlation id. */
  key: string;
  scenario: Scenario;
  call: ToolCall;
  /** Set once the post is acknowledged. */
  reviewId?: string;
  /** When the post was first sent. */
  postedAt: number;
  /** The calls of one batch count against one limit, or belong to one session. */
  batch: number;
  /** The grant that passed it. */
  passedBy?: string;
  /** The grant that was given with its approval, and when its revoke was acknowledged. */
  gave?: { id: string; revokedAt?: number };
  decisions: Decision[];
  runs: Run[];
  aborted: boolean;
  /** Replies that the API's documentation rules out, and requests that were never answered. */
  surprises: string[];
}

export interface ToolCall {
  tool: string;
  arguments: string;
}

export interface Decision {
  type: "approve" | "edit" | "reject";
  by: string;
  /** The arguments that it is about: the edited ones for an edit. */
  arguments: string;
  /** This and a run's `at` are milliseconds on the driver's one clock. */
  sentAt: number;
  answer: "accepted" | "refused" | "none";
}

/** An agent was told `run`, and ran the call. */
export interface Run extends ToolCall {
  attemptId: string;
  at: number;
  /** Set once its report is acknowledged. */
  outcome?: "succeeded" | "failed";
}

export interface Notice {
  id: string;
  reviewId: string;
  type: string;
  signed: boolean;
  bodyDigest: string;
}

export interface StoredReview {
  id: string;
  key: string;
  status: string;
  arguments: string;
  decisionType: string | null;
  decidedBy: string | null;
  attemptId: string | null;
  outcome: string | null;
  abortDelivered: boolean;
}

export interface AuditRow {
  reviewId: string | null;
  action: string;
  /** An address, or the type of any other actor. */
  actor: string;
}
