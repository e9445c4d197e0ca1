// What follows from a review's row. The sums and the list's filters share these, so their counts cannot differ.

import { type SQL, sql } from "drizzle-orm";
import { SHORT_WAIT, WAITED_LONG } from "@/db/schema";
import type { Miss } from "@/lib/reviews/types";
import { kindHas } from "./kind-has";

export const instant = (at: Date): SQL => sql`${at.toISOString()}::timestamptz`;

/** What the latest deadline that it missed did to it. An escalation for want of people misses none. */
export const MISSED = sql`case
  when reviews.status = 'expired' then 'expired'
  when reviews.decided_by = 'timeout' then 'defaulted'
  when reviews.escalated and exists (
    select from audit a where a.review_id = reviews.id and a.action = 'review.escalated' and a.actor_type = 'timeout'
    offset 0
  ) then 'escalated' end`;

/** What each miss implies, in terms that an index can answer. */
export const SIGN_OF_MISS: Record<Miss, SQL> = {
  expired: sql`reviews.status = 'expired'`,
  defaulted: sql`reviews.decided_by = 'timeout'`,
  escalated: sql`reviews.escalated`,
};

/** When the wait ended, or later if the review was withdrawn. */
const CLOSED_BY = sql`coalesce(reviews.decided_at, reviews.deadline)`;

/** Null while it is pending. */
export const CLOSED_AT = sql`case reviews.status
  when 'pending' then null
  when 'withdrawn' then least(${CLOSED_BY}, (
    select max(a.at) from audit a where a.review_id = reviews.id and a.action = 'review.withdrawn'))
  else ${CLOSED_BY} end`;

/** Pending at some time between the two. Each of the three ways has its own index. */
export function openBetween(from: Date, until: Date): SQL {
  const closedSince = sql`${CLOSED_BY} >= ${instant(from)} and ${CLOSED_AT} >= ${instant(from)}`;
  return sql`(reviews.created_at < ${instant(until)} and (
    reviews.status = 'pending'
    or (reviews.created_at between ${instant(from)} - ${SHORT_WAIT} and ${instant(until)} and ${closedSince})
    or (${WAITED_LONG} and ${closedSince})))`;
}

// `offset 0` keeps each look-up on its index: without it the planner may hash a whole table.
const askedAgain = (sameWork: SQL) => sql`exists (
  select from reviews again
  where ${sameWork} and again.number > reviews.number and again.agent = reviews.agent
    and ${kindHas("asksQuestion", "again")} and again.created_at >= reviews.decided_at
  offset 0)`;

const TASK_END = sql`(
  select t.status from tasks t
  where t.agent = reviews.agent and t.task_id = reviews.task_id and t.ended_at >= reviews.decided_at)`;

/** What followed an answered clarification. Null for any other review. */
export const AFTER_ANSWER = sql`case
  when not ${kindHas("asksQuestion")} or reviews.decision_type is distinct from 'answer' then null
  when ${askedAgain(sql`again.task_id = reviews.task_id`)} then 'asked_again'
  when reviews.task_id is null and ${askedAgain(sql`again.session_id = reviews.session_id`)} then 'asked_again'
  else case coalesce(${TASK_END}, reviews.outcome_status)
    when 'succeeded' then 'unblocked' when 'failed' then 'failed' else 'unknown' end
  end`;

/** In bytes, as posted. PostgreSQL knows the length without reading the value. Null once it is purged. */
export const POSTED_SIZE = sql`(
  select octet_length(p.original) from payloads p where p.review_id = reviews.id and reviews.purged_at is null)`;
