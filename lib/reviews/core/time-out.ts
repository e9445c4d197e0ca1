import type { Queryable } from "@/db/client";
import type { Actor } from "@/lib/base/actors";
import { TIMEOUT } from "@/lib/base/system-actors";
import { later, type StoredReview } from "@/lib/reviews/store/read-review";
import { alreadyDecided } from "./conflicts";
import { decisionTransition } from "./decision-transition";
import { findHalt } from "./halts";
import { mayHaveRun } from "./reopen";
import { changeReview, type Transition } from "./transition";

export const isOverdue = ({ row, now }: StoredReview): boolean => row.status === "pending" && now >= row.deadline;

/** What happens at the deadline. None of the three paths runs a tool or releases a snapshot. */
export async function timeOut(db: Queryable, review: StoredReview): Promise<Transition> {
  const { row, now } = review;
  const [nextQueue, ...laterQueues] = row.escalateTo;
  if (row.onTimeout === "escalate" && nextQueue) {
    const deadline = later(now, row.timeoutMs);
    return {
      by: TIMEOUT,
      event: {
        action: "review.escalated",
        data: { from: row.queue, to: nextQueue, deadline: deadline.toISOString(), cause: "deadline" },
      },
      set: { queue: nextQueue, escalateTo: laterQueues, escalated: true, deadline },
    };
  }

  const option = row.onTimeout === "default" && row.options.find(({ id }) => id === row.defaultOption);
  const needsPerson = row.requiresConfirmation || row.halting || !row.allowedDecisions.includes("answer");
  if (option && !needsPerson && !mayHaveRun(row) && !(await findHalt(db, row))) {
    return decisionTransition(TIMEOUT, review, { type: "answer", option });
  }

  return {
    by: TIMEOUT,
    event: { action: "review.expired", data: { deadline: row.deadline.toISOString(), queue: row.queue } },
    set: { status: "expired" },
  };
}

/** Refuses a request that comes too late. A deadline that has passed is met first, so that the refusal is true. */
export async function refuseUnlessOpen(db: Queryable, review: StoredReview): Promise<Transition | null> {
  if (review.row.status !== "pending") throw alreadyDecided(review.row);
  return isOverdue(review) ? { ...(await timeOut(db, review)), thenRefuse: alreadyDecided(review.row) } : null;
}

/** `changeReview`, for what can be done only while a review is open. */
export const changePending = (actor: Actor, id: string, step: Parameters<typeof changeReview>[2]) =>
  changeReview(actor, id, async (review, db) => (await refuseUnlessOpen(db, review)) ?? step(review, db));
