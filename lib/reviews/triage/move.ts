import type { z } from "zod";
import { type Caller, MANAGERS_QUEUE } from "@/lib/base/actors";
import { Refusal, refuseFields } from "@/lib/base/errors";
import { parseInput } from "@/lib/base/input/parse-input";
import { authorize, can } from "@/lib/base/permissions";
import { currentPolicy } from "@/lib/policy/current";
import { maskAbout } from "@/lib/reviews/core/masked-copies";
import { presentReview } from "@/lib/reviews/core/present";
import { changePending } from "@/lib/reviews/core/time-out";
import { isOwnRequest } from "@/lib/reviews/decide/decide";
import { moveRequest } from "@/lib/reviews/requests";
import type { ReviewRow } from "@/lib/reviews/store/read-review";
import type { Review } from "@/lib/reviews/types";

/** An operator who could not approve it alone may pass it only upward, or they could pick the other approver. */
export function queuesOpenTo(user: Caller, row: ReviewRow, queues: string[]): string[] {
  const choosesFreely =
    !isOwnRequest(user, row, "approve") && (row.approvalsNeeded === 1 || can(user, "review.read_all"));
  return queues.filter((queue) => queue !== row.queue && (choosesFreely || queue === MANAGERS_QUEUE));
}

/** Its risk, deadline and the approvals that it needs stay as they are. */
export async function move(user: Caller, id: string, input: z.input<typeof moveRequest>): Promise<Review> {
  authorize(user, "review.decide");
  const { queue, note } = parseInput(moveRequest, input);

  const moved = await changePending(user, id, async (review, db) => {
    const { row } = review;
    if (queue === row.queue) return null;
    const { queues } = await currentPolicy(db);
    if (!queues.includes(queue)) {
      throw refuseFields("invalid_request", "The review cannot be moved", [
        { pointer: "/queue", detail: "There is no such queue" },
      ]);
    }
    if (!queuesOpenTo(user, row, queues).includes(queue)) {
      throw new Refusal(
        "forbidden",
        "You could not approve this review alone, so you may move it only to the managers.",
      );
    }
    const data = { from: row.queue, to: queue, note: await maskAbout(db, review, note) };
    return { by: user, event: { action: "review.moved", data }, set: { queue } };
  });
  return presentReview(user, moved);
}
