import { setImmediate as nextTurn } from "node:timers/promises";
import { and, eq, inArray, or, type SQL, sql } from "drizzle-orm";
import type { Queryable } from "@/db/client";
import { reviews } from "@/db/schema";
import { DEFAULT_QUEUE, MANAGERS_QUEUE } from "@/lib/base/actors";
import { SYSTEM } from "@/lib/base/system-actors";
import { type Decider, staffOf } from "@/lib/policy/deciders";
import type { ReviewRow, StoredReview } from "@/lib/reviews/store/read-review";
import type { Transition } from "./transition";

/** An admin can always give one approval in the two queues that always exist, so only the rest need looking at. */
const MAY_BE_UNREACHABLE = sql`status = 'pending' and (approvals_needed > 1 or queue not in (${DEFAULT_QUEUE}, ${MANAGERS_QUEUE}))`;

const mayBeUnreachable = ({ status, approvalsNeeded, queue }: ReviewRow) =>
  status === "pending" && (approvalsNeeded > 1 || (queue !== DEFAULT_QUEUE && queue !== MANAGERS_QUEUE));

const asking = new WeakMap<Queryable, Map<string, Promise<Decider[]>>>();

/** Those who ask about a queue in one turn of the event loop share a look-up, which begins after the last has asked. */
function sharedStaffOf(db: Queryable, queue: string): Promise<Decider[]> {
  const byQueue = asking.get(db) ?? new Map<string, Promise<Decider[]>>();
  const staff =
    byQueue.get(queue) ??
    nextTurn().then(() => {
      byQueue.delete(queue);
      return staffOf(db, queue);
    });
  asking.set(db, byQueue.set(queue, staff));
  return staff;
}

async function canReach(db: Queryable, row: ReviewRow, queue: string): Promise<boolean> {
  const approved = new Set(row.approvals.map(({ by }) => by.id));
  const takesApproval = row.allowedDecisions.includes("approve") || row.allowedDecisions.includes("edit");
  const staff = await sharedStaffOf(db, queue);
  const free = staff.filter(({ id, email }) => !approved.has(id) && !(takesApproval && email === row.requestedBy));
  return approved.size + free.length >= row.approvalsNeeded;
}

/** A review that its queue has too few people for goes up its ladder at once, and in the end to the managers. */
export async function escalateIfUnreachable(db: Queryable, { row }: StoredReview): Promise<Transition | null> {
  if (!mayBeUnreachable(row) || (await canReach(db, row, row.queue))) return null;
  // The agent names the one who asked, so that name never leads to the people on a ladder.
  const unnamed = { ...row, requestedBy: null };
  const ladder = [...row.escalateTo];
  let to: string | undefined = row.queue;
  while (to !== undefined && !(await canReach(db, unnamed, to))) to = ladder.shift();
  if (to === undefined || !(await canReach(db, row, to))) {
    to = MANAGERS_QUEUE;
    ladder.length = 0;
  }
  if (to === row.queue) return null;
  const data = { from: row.queue, to, deadline: row.deadline.toISOString(), cause: "unreachable" as const };
  return {
    by: SYSTEM,
    event: { action: "review.escalated", data },
    set: { queue: to, escalateTo: ladder, escalated: true },
  };
}

/** With the managers and no other queue ahead of it, a review stays where it is. */
const CAN_MOVE = sql`(queue <> ${MANAGERS_QUEUE} or escalate_to not in ('[]', ${JSON.stringify([MANAGERS_QUEUE])}))`;

/**
 * A condition for the reviews that need more approvals than their queue has people, apart from the one who asked. It
 * costs a look-up for each queue, and leaves `escalateIfUnreachable` only those that are likely to move.
 */
export async function shortOfStaff(db: Queryable): Promise<SQL> {
  const short: (SQL | undefined)[] = [];
  for (const { queue } of await db.selectDistinct({ queue: reviews.queue }).from(reviews).where(MAY_BE_UNREACHABLE)) {
    const emails = (await staffOf(db, queue)).map(({ email }) => email);
    const askedByStaff = and(eq(reviews.approvalsNeeded, emails.length), inArray(reviews.requestedBy, emails));
    short.push(and(eq(reviews.queue, queue), or(sql`approvals_needed > ${emails.length}`, askedByStaff)));
  }
  return sql`${MAY_BE_UNREACHABLE} and ${CAN_MOVE} and ${or(...short) ?? sql`false`}`;
}
