import type { DecisionType, OutcomeStatus, Role } from "@/db/types";

/** One review of the sample past. Times are in milliseconds. */
export interface Scene {
  agent: string;
  payload: object;
  at: number;
  /** When somebody gets to it, unless the policy or a deadline is there first. */
  seenAt: number;
  /** Those who might decide it, in order. Whoever may not decide in its queue is passed over. */
  people: Role[];
  decision: { type: DecisionType; note?: string; context?: string; arguments?: object; option?: number };
  outcome: OutcomeStatus;
}

export interface TaskEnd {
  agent: string;
  taskId: string;
  status: "succeeded" | "failed";
  at: number;
}

export interface Past {
  scenes: Scene[];
  tasks: TaskEnd[];
}
