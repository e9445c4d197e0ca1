import { and, eq, gte, inArray, isNull, lt, or, type SQL, sql } from "drizzle-orm";
import type { PgColumn } from "drizzle-orm/pg-core";
import type { z } from "zod";
import { toStoredText } from "@/db/columns";
import { DECIDED_BY_PERSON, reviews } from "@/db/schema";
import type { Caller } from "@/lib/base/actors";
import type { reviewFilters } from "@/lib/reviews/filters";
import { AFTER_ANSWER, MISSED, openBetween, POSTED_SIZE, SIGN_OF_MISS } from "./derived";
import { kindHas } from "./kind-has";
import { matching } from "./search";

const { tool, agent, sessionId, taskId, correlationId } = reviews;

export function whereDecidedBy(decider: string): SQL {
  if (decider === "person") return DECIDED_BY_PERSON;
  return decider === "nobody" ? isNull(reviews.decidedBy) : eq(reviews.decidedBy, toStoredText(decider));
}

/** Found first and apart, or PostgreSQL would expect many and look for them in the list's order. */
const whereOpenAt = (at: Date) =>
  sql`${reviews.number} = any (array(select number from reviews where ${openBetween(at, at)}))`;

export function whereFiltered(caller: Caller, filters: z.output<typeof reviewFilters>): SQL | undefined {
  const equal = (column: PgColumn, value: string | undefined) =>
    value === undefined ? undefined : sql`${column} = ${toStoredText(value)}`;
  return and(
    filters.status && inArray(reviews.status, filters.status),
    filters.kind && inArray(reviews.kind, filters.kind),
    filters.risk && inArray(reviews.risk, filters.risk),
    filters.priority && inArray(reviews.priority, filters.priority),
    filters.decision && inArray(reviews.decisionType, filters.decision),
    filters.outcome && inArray(reviews.outcomeStatus, filters.outcome),
    filters.from ? gte(reviews.createdAt, new Date(filters.from)) : undefined,
    filters.until ? lt(reviews.createdAt, new Date(filters.until)) : undefined,
    filters.open_at ? whereOpenAt(new Date(filters.open_at)) : undefined,
    filters.missed && and(or(...filters.missed.map((miss) => SIGN_OF_MISS[miss])), inArray(MISSED, filters.missed)),
    filters.after_answer && and(kindHas("asksQuestion"), inArray(AFTER_ANSWER, filters.after_answer)),
    filters.degraded && eq(reviews.degraded, filters.degraded === "true"),
    filters.halting && (filters.halting === "true" ? sql`halting` : sql`not halting`),
    filters.larger_than ? sql`${POSTED_SIZE} > ${filters.larger_than}::bigint` : undefined,
    filters.decided_by === undefined ? undefined : whereDecidedBy(filters.decided_by.toLowerCase()),
    equal(tool, filters.tool),
    equal(agent, filters.agent),
    equal(reviews.queue, filters.queue),
    equal(sessionId, filters.session_id),
    equal(taskId, filters.task_id),
    equal(correlationId, filters.correlation_id),
    equal(reviews.groupId, filters.group_id),
    filters.to && (caller.type === "agent" ? eq(reviews.handedTo, caller.name) : sql`false`),
    matching(filters.q ?? ""),
  );
}
