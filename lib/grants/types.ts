import type { ActorRef, GrantEnding } from "@/db/types";

export interface GrantInput {
  for: string | number;
  calls: number;
  vary?: string[];
  include?: string[];
}

/** What a user may grant with an approval. */
export interface GrantOffer {
  for: string;
  calls: number;
  rule: string;
  /** `for` in milliseconds. */
  ms: number;
}

export interface Grant {
  id: string;
  /** `used_up` and `expired` need no action. The others say what ended it. */
  status: "active" | "used_up" | "expired" | GrantEnding;
  by: ActorRef;
  agent: string;
  session_id: string;
  tool: string;
  rule: string;
  /** The call that it was given with, whose other arguments are the ones that must stay. */
  review: { id: string; number: number; title: string };
  vary: string[];
  calls: number;
  used: number;
  created_at: string;
  expires_at: string;
}

export interface Stop {
  by: ActorRef;
  at: string;
  note: string | null;
}

export interface StoppedSession extends Stop {
  agent: string;
  session_id: string;
  /** Its latest review that the reader may see. */
  review_id: string | null;
}
