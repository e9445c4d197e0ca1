import type { z } from "zod";
import { authorize } from "@/lib/access/permissions";
import type { Caller } from "@/lib/access/types";
import { refuseFields } from "@/lib/errors";
import { parseInput } from "@/lib/parse-input";
import { whoMayDecide } from "@/lib/policy/deciders";
import { assigneeOf, presentReview } from "./present";
import { assignRequest } from "./schemas";
import { later } from "./stored";
import { changePending } from "./time-out";
import type { Review } from "./types";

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
