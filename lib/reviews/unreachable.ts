import { sql } from "drizzle-orm";
import type { Queryable } from "@/db/client";
import { SYSTEM } from "@/lib/access/actors";
import { DEFAULT_QUEUE, MANAGERS_QUEUE } from "@/lib/access/types";
import { staffOf } from "@/lib/policy/deciders";
import type { ReviewRow, StoredReview } from "./stored";
import type { Transition } from "./transition";

/** An admin can always give one approval in the two queues that always exist, so only the rest need looking at. */
export const MAY_BE_UNREACHABLE = sql`status = 'pending' and (approvals_needed > 1 or queue not in (${DEFAULT_QUEUE}, ${MANAGERS_QUEUE}))`;

const mayBeUnreachable = ({ status, approvalsNeeded, queue }: ReviewRow) =>
  status === "pending" && (approvalsNeeded > 1 || (queue !== DEFAULT_QUEUE && queue !== MANAGERS_QUEUE));

async function canReach(db: Queryable, row: ReviewRow, queue: string): Promise<boolean> {
  const approved = new Set(row.approvals.map(({ by }) => by.id));
  const takesApproval = row.allowedDecisions.includes("approve") || row.allowedDecisions.includes("edit");
  const staff = await staffOf(db, queue);
  const free = staff.filter(({ id, email }) => !approved.has(id) && !(takesApproval && email === row.requestedBy));
  return approved.size + free.length >= row.approvalsNeeded;
}

/** A review that its queue has too few people for goes up its ladder at once, and in the end to the managers. */
export async function escalateIfUnreachable(db: Queryable, { row }: StoredReview): Promise<Transition | null> {
  if (!mayBeUnreachable(row) || (await canReach(db, row, row.queue))) return null;
  const ladder = [...row.escalateTo];
  let to = ladder.shift();
  while (to !== undefined && !(await canReach(db, row, to))) to = ladder.shift();
  to ??= MANAGERS_QUEUE;
  if (to === row.queue) return null;
  const data = { from: row.queue, to, deadline: row.deadline.toISOString(), cause: "unreachable" as const };
  return {
    by: SYSTEM,
    event: { action: "review.escalated", data },
    set: { queue: to, escalateTo: ladder, escalated: true },
  };
}
