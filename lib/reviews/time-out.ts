import type { Transaction } from "@/db/client";
import { TIMEOUT } from "@/lib/access/actors";
import { decisionTransition } from "./decision";
import { findHalt } from "./halts";
import { later, type StoredReview } from "./stored";
import type { Transition } from "./transition";

export const isOverdue = ({ row, now }: StoredReview): boolean => row.status === "pending" && now >= row.deadline;

/** What happens at the deadline. None of the three paths runs a tool or releases a snapshot. */
export async function timeOut(tx: Transaction, review: StoredReview): Promise<Transition> {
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
      set: { queue: nextQueue, escalateTo: laterQueues, deadline },
    };
  }

  const option = row.onTimeout === "default" && row.options.find(({ id }) => id === row.defaultOption);
  const needsPerson = row.requiresConfirmation || row.halting || !row.allowedDecisions.includes("answer");
  if (option && !needsPerson && !(await findHalt(tx, row))) {
    return decisionTransition(TIMEOUT, review, { type: "answer", option });
  }

  return {
    by: TIMEOUT,
    event: { action: "review.expired", data: { deadline: row.deadline.toISOString(), queue: row.queue } },
    set: { status: "expired" },
  };
}
