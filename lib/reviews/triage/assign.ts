import type { z } from "zod";
import type { Caller } from "@/lib/base/actors";
import { refuseFields } from "@/lib/base/errors";
import { parseInput } from "@/lib/base/input/parse-input";
import { authorize } from "@/lib/base/permissions";
import { whoMayDecide } from "@/lib/policy/deciders";
import { assigneeOf, presentReview } from "@/lib/reviews/core/present";
import { changePending } from "@/lib/reviews/core/time-out";
import { assignRequest } from "@/lib/reviews/requests";
import { later } from "@/lib/reviews/store/read-review";
import type { Review } from "@/lib/reviews/types";

const HOLD_MS = 30 * 60_000;
/** A repeat this soon is a retry. A later one holds the review afresh. */
const RETRY_MS = 60_000;

/** Says who is working on a review. It is advice: anyone in the queue can still decide, and it lapses by itself. */
export async function assign(user: Caller, id: string, input: z.input<typeof assignRequest>): Promise<Review> {
  authorize(user, "review.decide");
  const { assignee: wanted } = parseInput(assignRequest, input);

  const assigned = await changePending(user, id, async ({ row, now }, db) => {
    const was = assigneeOf(row, now);
    if (wanted === null) {
      const set = { assigneeId: null, assigneeName: null, assignedUntil: null };
      return was && { by: user, event: { action: "review.unassigned", data: { was: was.name } }, set };
    }
    const people = await whoMayDecide(db, row.queue);
    const person = people.find((each) => (wanted === "me" ? each.id === user.id : each.email === wanted));
    if (!person) {
      const errors = [{ pointer: "/assignee", detail: `Not someone who may decide in the ${row.queue} queue` }];
      throw refuseFields("invalid_request", "The review cannot be assigned", errors);
    }
    const until = later(now, HOLD_MS);
    if (was?.id === person.id && until.getTime() - Date.parse(was.until) < RETRY_MS) return null;
    return {
      by: user,
      event: {
        action: "review.assigned",
        data: { to: person.email, was: was?.name ?? null, until: until.toISOString() },
      },
      set: { assigneeId: person.id, assigneeName: person.email, assignedUntil: until },
    };
  });
  return presentReview(user, assigned);
}
