import type { DecisionType, Issue, Kind, Level, Option, TimeoutPath } from "@/db/types";
import type { Json, JsonObject } from "@/lib/base/json/value";
import type { CommonFields } from "./module";

/** The call that a checkpoint asks for. */
export interface Action {
  tool: string;
  /** The same object as `pending_action.arguments` in the payload. */
  arguments: JsonObject;
  toolVersion: string | null;
  inputSchema: Json | null;
  preconditions: [name: string, version: string][];
}

/** What the agent asks of the review itself. Null where it did not say. */
export interface Envelope {
  checkpointId: string | null;
  sessionId: string | null;
  taskId: string | null;
  correlationId: string | null;
  groupId: string | null;
  dedupeKey: string | null;
  /** In lower case. */
  requestedBy: string | null;
  toAgent: string | null;
  risk: Level | null;
  priority: Level | null;
  /** `requires_approval` or `human_review_required`. */
  asksForConfirmation: boolean;
  approvalAuthority: string | null;
  timeoutMs: number | null;
  onTimeout: TimeoutPath | null;
  /** The id of one of `options`. */
  defaultOption: string | null;
}

/** One posted body, understood. */
export interface Reading {
  kind: Kind;
  /** Normalised, with unknown fields kept, and without `state`. */
  payload: JsonObject;
  /** What was read from `payload`. */
  fields: CommonFields;
  state: Json | undefined;
  envelope: Envelope;
  /** Only on a checkpoint. */
  action: Action | null;
  allowedDecisions: DecisionType[];
  options: Option[];
  /** The payload was built by code from raw context. */
  fromRaw: boolean;
  degraded: boolean;
  warnings: Issue[];
  /** Equal for a replay: over a checkpoint's tool and arguments, or another kind's content without times and trace ids. */
  contentDigest: string;
}

/** What the continuation plan and the resume prompt need from a payload. */
export interface ResumeFacts {
  task: string | null;
  /** One line each, in order. */
  completedSteps: string[];
  /** The step to go on from. */
  resumePoint: string | null;
  instructions: string | null;
  constraints: string[];
  /** The payload's own `timestamp`, in ISO 8601. */
  takenAt: string | null;
  /** The agent posted a `staleness_indicator` that is true. */
  flaggedStale: boolean;
}
