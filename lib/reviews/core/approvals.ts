// A person's word counts only while they could still give it. An approval also has to be recent enough.

import type { Queryable } from "@/db/client";
import type { Caller } from "@/lib/base/actors";
import { describeDuration } from "@/lib/base/duration";
import { can, countsIn } from "@/lib/base/permissions";
import { SYSTEM } from "@/lib/base/system-actors";
import { traitsOf } from "@/lib/payloads/kinds";
import { type Circumstances, readCircumstances } from "@/lib/reviews/store/circumstances";
import type { ReviewRow, StoredReview } from "@/lib/reviews/store/read-review";
import type { ActorRef, Approval, StaleField } from "@/lib/reviews/types";
import type { Transition } from "./transition";

type AsOf = Pick<StoredReview, "row" | "now">;
type Users = Circumstances["users"];

export const approvalBy = (user: Caller, row: ReviewRow): Approval | undefined =>
  row.approvals.find(({ by }) => by.id === user.id);

/** The ids of the users on whose word the review rests. */
export const decidersOf = ({ approvals, decision }: ReviewRow): string[] =>
  [...approvals, ...(decision ? [decision] : [])].flatMap(({ by }) => (by.type === "user" && by.id ? [by.id] : []));

/** Either queue will do, so that an escalation or a move voids nothing. */
function lostRight(by: ActorRef, queues: string[], users: Users): StaleField | null {
  const user = users.find(({ id }) => id === by.id);
  if (user && can(user, "review.decide") && queues.some((queue) => countsIn(user, queue))) return null;
  return { field: "decided_by", was: by.name, now: user ? "not allowed to decide in this queue" : "disabled" };
}

function lapse({ row, now }: AsOf, by: ActorRef, at: string): StaleField | null {
  const age = now.getTime() - Date.parse(at);
  if (age <= row.validForMs) return null;
  const was = `valid for ${describeDuration(row.validForMs)}`;
  return { field: "valid_for", was, now: `approved by ${by.name} ${describeDuration(age)} ago` };
}

/** An approval that was stored without its time is taken to be as old as it can be. */
function timeOf({ decision, reopening, createdAt }: ReviewRow, { by, at }: Approval): string {
  if (decision?.by.id === by.id) return decision.at;
  return at ?? (reopening && reopening.reason !== "restored" ? reopening.at : createdAt.toISOString());
}

function faultOf(review: AsOf, approval: Approval, users: Users): StaleField | null {
  const { row } = review;
  const { by, queue = row.queue } = approval;
  return lostRight(by, [queue, row.queue], users) ?? lapse(review, by, timeOf(row, approval));
}

/** Why a decision no longer holds, as far as that lies in who made it and when. */
export function faultsOfDecision(review: AsOf, users: Users): StaleField[] {
  const { approvals, decision, queue } = review.row;
  if (approvals.length) return approvals.flatMap((approval) => faultOf(review, approval, users) ?? []);
  let fault: StaleField | null = null;
  if (decision?.by.type === "user") fault = lostRight(decision.by, [queue], users);
  else if (decision?.type === "approve" && traitsOf(review.row).runsTool)
    fault = lapse(review, decision.by, decision.at);
  return fault ? [fault] : [];
}

/** Sorts the approvals of a pending review into those that still count, and the reasons why the others do not. */
export async function checkApprovals(
  db: Queryable,
  review: AsOf,
): Promise<{ valid: Approval[]; faults: StaleField[] }> {
  const { row } = review;
  if (row.status !== "pending" || row.approvals.length === 0) return { valid: row.approvals, faults: [] };
  const { users } = await readCircumstances(db, { ...row, userIds: decidersOf(row) });
  const faults = row.approvals.map((approval) => faultOf(review, approval, users));
  return {
    valid: row.approvals.filter((_, index) => !faults[index]),
    faults: faults.filter((fault) => fault !== null),
  };
}

/** Drops the approvals that no longer count, so that none of them helps to reach the number needed. */
export async function voidApprovals(db: Queryable, review: StoredReview): Promise<Transition | null> {
  const { valid, faults } = await checkApprovals(db, review);
  if (faults.length === 0) return null;
  return {
    by: SYSTEM,
    event: { action: "review.approval_voided", data: { stale: faults } },
    set: { approvals: valid, decisionDigest: null },
  };
}
