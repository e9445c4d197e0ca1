import type { Caller } from "@/lib/base/actors";
import { authorize } from "@/lib/base/permissions";
import { runtime } from "@/lib/base/runtime";
import { deciderView } from "@/lib/reviews/core/decider-view";
import { presentReview } from "@/lib/reviews/core/present";
import { type Wait, whilePending } from "@/lib/reviews/core/waiting";
import { noteAgentSeen } from "@/lib/reviews/store/last-seen";
import { loadReview } from "@/lib/reviews/store/read-review";
import type { Review } from "@/lib/reviews/types";

export async function getReview(caller: Caller, id: string, wait: Wait = { seconds: 0 }): Promise<Review> {
  authorize(caller, "review.read");
  let reader = caller;
  const stored = await whilePending(wait, async (current = caller) => {
    reader = current;
    return noteAgentSeen(reader, await loadReview(runtime().db, reader, id));
  });
  const review = presentReview(reader, stored);
  return reader.type === "agent" ? review : { ...review, ...(await deciderView(runtime().db, stored)) };
}

/** For the reply to a change that was refused. Like any reply to a change, it hides from a user whatever may be a secret. */
export async function getReviewAfterRefusal(caller: Caller, id: string): Promise<Review> {
  authorize(caller, "review.read");
  return presentReview(caller, await loadReview(runtime().db, caller, id));
}
