import type { SystemActor } from "@/lib/base/actors";
import { DEFAULT_POLICY } from "@/lib/base/system-actors";
import type { StoredReview } from "@/lib/reviews/store/read-review";
import type { Routing } from "@/lib/reviews/types";
import { decisionTransition } from "./decision-transition";
import { mayHaveRun } from "./reopen";
import { isOverdue } from "./time-out";
import type { Transition } from "./transition";

const DECISIONS = { allow: "approve", deny: "reject", forward: "requeue" } as const;

export const policyActor = ({ rule }: Routing): SystemActor => ({
  ...DEFAULT_POLICY,
  name: rule ?? DEFAULT_POLICY.name,
});

/** The decision that the policy makes by itself, if it makes one. `toAgent` is a forward rule's. */
export function decisionByPolicy(review: StoredReview, toAgent?: string): Transition | null {
  const { routing, degraded, draft } = review.row;
  if (routing.effect === "review" || degraded || isOverdue(review) || mayHaveRun(review.row)) return null;
  // A snapshot is released as it will stay, so it waits for its draft.
  if (routing.effect === "allow" && draft?.status === "pending") return null;
  return decisionTransition(policyActor(routing), review, { type: DECISIONS[routing.effect], toAgent });
}
