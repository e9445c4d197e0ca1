import type { ActorRef } from "@/db/types";
import type { ReviewEvent } from "@/lib/audit/types";
import type { Verbatim } from "@/lib/base/json/serialize";
import type { ReviewHead } from "@/lib/reviews/types";

export type EventType = ReviewEvent["action"];

/** The parts that are left out when they are large. */
export const BULKY_PARTS = ["tool_call", "decision"] as const;

export type EventReview = Pick<
  ReviewHead,
  | "id"
  | "number"
  | "url"
  | "kind"
  | "status"
  | "version"
  | "agent"
  | "handed_to"
  | "session_id"
  | "task_id"
  | "correlation_id"
  | "group_id"
  | "risk"
  | "priority"
  | "queue"
  | "deadline"
  | "checksum"
  | "decision"
  | "resume_token"
> & { tool_call: { name: string; arguments: Verbatim | null } | null };

/** Write it with `serialize`, which keeps the arguments digit for digit. */
export interface Event {
  id: string;
  type: EventType | "audit.damaged";
  timestamp: string;
  data: {
    actor: ActorRef;
    /** As it was when the event was read, which may be later than `timestamp`. */
    review: EventReview;
    omitted: (typeof BULKY_PARTS)[number][];
  };
}

export interface EventPage {
  items: Event[];
  next_cursor: string;
}
