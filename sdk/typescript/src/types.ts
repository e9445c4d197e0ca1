// Fields have the names that they have in the HTTP API.

export type Level = "low" | "medium" | "high" | "critical";
export type Kind = "checkpoint" | "incomplete_task" | "tool_failure" | "snapshot" | "clarification";
export type Status = "pending" | "decided" | "resumed" | "finished" | "rejected" | "expired" | "withdrawn";

export interface Issue {
  pointer: string;
  detail: string;
}

export interface Actor {
  type: string;
  id: string | null;
  name: string;
}

export interface ToolCall {
  name: string;
  arguments: Record<string, unknown>;
}

export interface Decision {
  type: "approve" | "edit" | "reject" | "answer" | "requeue";
  by: Actor;
  at: string;
  note: string | null;
  context: string | null;
  answer: string | null;
  option: string | null;
  to_agent: string | null;
  /** On an approval of arguments that were edited before it: who last edited them. */
  edited_by?: Actor;
  /** The grant that made this decision, and who gave it. */
  grant?: { id: string; by: Actor };
  /** On a rejection that comes from a stop of the session: who stopped it. */
  stopped_by?: Actor;
}

/** The fields that an agent has most use for. The server's OpenAPI document has them all. */
export interface Review {
  id: string;
  number: number;
  url: string;
  kind: Kind;
  status: Status;
  version: number;
  agent: string;
  handed_to: string | null;
  session_id: string | null;
  task_id: string | null;
  correlation_id: string;
  group_id: string | null;
  risk: Level;
  priority: Level;
  deadline: string;
  title: string;
  tool_call: ToolCall | null;
  /** Left out of lists. */
  payload?: Record<string, unknown> | null;
  checksum: string;
  degraded: boolean;
  warnings: Issue[];
  decision: Decision | null;
  outcome: { status: "succeeded" | "failed" | "unknown"; result: unknown; error: unknown } | null;
  resume_token: string;
}

export interface Plan {
  acknowledgment: string;
  staleness_check: { is_stale: boolean; stale_fields: string[]; remediation: string };
  resume_action: string;
  tool_call: { name: string | null; arguments: Record<string, unknown> };
  new_escalation_needed: boolean;
  escalation_reason: string | null;
  rollback_summary?: string;
}

export interface Outcome {
  status: "succeeded" | "failed";
  result?: unknown;
  error?: unknown;
}

/** A decision, claimed. */
export interface Continuation {
  action: "run" | "continue" | "abort";
  tool_call?: ToolCall;
  /** The same arguments as JSON text, for passing on without reading them. */
  argumentsText?: string;
  handed_to?: string;
  /** What happened, for the agent's model. */
  message: string;
  plan: Plan;
  prompt: string;
  state: unknown;
  review: Review;
  /** For another process to report with. Never resume with it. */
  attemptId: string;
  /** Says how it went. After an abort there is nothing to report, and this does nothing. */
  report(outcome: Outcome): Promise<void>;
}

export interface Problem {
  code: string;
  detail: string;
  status?: number;
  errors?: Issue[];
  review?: Review;
}

/** What a call would do, for the person who decides. Values may be any JSON, and are usually text. */
export interface Preview {
  title?: string;
  facts?: readonly { label: string; value: unknown }[];
  changes?: readonly { label: string; before?: unknown; after?: unknown }[];
  /** A unified diff. */
  diff?: string;
  links?: readonly { label: string; url: string }[];
}

/** What any payload may hold. Other fields are kept too. */
export interface Envelope {
  session_id?: string;
  task_id?: string;
  /** With `session_id`, a stable key: posting again returns the first review. */
  checkpoint_id?: string;
  /** Returns the first review only until its result has been delivered. */
  dedupe_key?: string;
  correlation_id?: string;
  group_id?: string;
  trace_url?: string;
  requested_by?: string;
  messages?: readonly unknown[];
  risk_level?: Level;
  timeout_threshold?: number | string;
  on_timeout?: "abort" | "escalate" | "default";
  default_option?: string;
  decision_options?: (string | { id: string; label: string })[];
  /** Returned at resume, and shown on no page. */
  state?: unknown;
  /** For a checkpoint. */
  preview?: Preview;
  [field: string]: unknown;
}

export interface Ran<Result> {
  ran: true;
  result: Result;
  /** The arguments that it ran with are not those proposed. Tell the model, with `message`. */
  edited: boolean;
  /** It ran earlier under the same key and not now. `result` is what was recorded then, as JSON. */
  replayed: boolean;
  message: string;
  review: Review;
}

export interface NotRun {
  ran: false;
  reason:
    | "pending"
    | "rejected"
    | "answered"
    | "expired"
    | "withdrawn"
    | "already_resumed"
    | "halted"
    | "refused"
    | "unavailable";
  /** For the agent's model. */
  message: string;
  review: Review | null;
  /** What is wrong with the arguments, if they do not fit the tool's schema. */
  issues?: Issue[];
}

export type Attempt<Result> = Ran<Result> | NotRun;
