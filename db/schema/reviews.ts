import { sql } from "drizzle-orm";
import {
  bigint,
  boolean,
  check,
  index,
  integer,
  pgTable,
  primaryKey,
  text,
  uniqueIndex,
  uuid,
} from "drizzle-orm/pg-core";
import { bytes, exactText, instant, structure } from "../columns";
import {
  type Approval,
  type Asked,
  type Baseline,
  DECISION_TYPES,
  type Decision,
  type DecisionType,
  type Draft,
  type Issue,
  type JsonText,
  KINDS,
  type Option,
  OUTCOME_STATUSES,
  type Outcome,
  type OutcomeData,
  type Reopening,
  type ReplacedSummary,
  type Routing,
  STATUSES,
  type Summary,
  TIMEOUT_PATHS,
  type Whole,
} from "../types";
import { level } from "./levels";

/** No foreign key: agents are never deleted, and every post of one agent would queue to lock its row. */
const agentName = () => text();

export const DECIDED_BY_PERSON = sql`decided_by not in ('policy', 'timeout')`;

/**
 * Every review is at one of three stages. An index of the settled is written once for each review, and never by a
 * post, an approval or a resume. Few reviews are in flight, so a list may read all of those.
 */
export const PENDING = sql`status = 'pending'`;
export const IN_FLIGHT = sql`(status in ('decided', 'resumed') and outcome is null)`;
export const SETTLED = sql`(status <> 'pending' and (outcome is not null or status not in ('decided', 'resumed')))`;

/** A shorter wait needs no index of its end, since it can be found by its start. */
export const SHORT_WAIT = sql`interval '1 hour'`;
export const WAITED_LONG = sql`(status <> 'pending' and coalesce(decided_at, deadline) - created_at > ${SHORT_WAIT})`;

/** It has ended for good. A review that is decided, or resumed with its outcome unknown, has not. */
export const MAY_BE_PURGED = sql`status in ('finished', 'rejected', 'expired', 'withdrawn') and not halting and purged_at is null`;

/** No review has ended before this. No other index has it, so the purge never takes one that is full of purged rows. */
export const LAST_MOVED_AT = sql`greatest(created_at, decided_at, resumed_at)`;

export const reviews = pgTable(
  "reviews",
  {
    id: uuid().primaryKey(),
    number: bigint({ mode: "number" }).notNull().unique().generatedAlwaysAsIdentity(),
    kind: text({ enum: KINDS }).notNull(),
    status: text({ enum: STATUSES }).notNull(),
    version: integer().notNull().default(1),

    // PostgreSQL reads a row from the left, so what the insights sum comes early.
    createdAt: instant().notNull().defaultNow(),
    deadline: instant().notNull(),
    agent: agentName().notNull(),
    tool: exactText(),
    escalated: boolean().notNull().default(false),
    /** These three repeat parts of `decision`, for filters and sums. `decidedBy` is an address, `policy` or `timeout`. */
    decisionType: text({ enum: DECISION_TYPES }),
    decidedBy: text(),
    decidedAt: instant(),
    outcomeStatus: text({ enum: OUTCOME_STATUSES }),

    /** The receiver that a snapshot asked for. */
    toAgent: agentName(),
    /** The agent that the decision is addressed to. Without one, the sender resumes. */
    handedTo: agentName(),
    agentLastSeenAt: instant(),
    checkpointId: exactText(),
    sessionId: exactText(),
    taskId: exactText(),
    correlationId: exactText().notNull(),
    groupId: exactText(),
    requestedBy: exactText(),

    idempotencyKey: text(),
    /** Cleared once the result is delivered, which frees the key. */
    dedupeKey: text(),
    contentDigest: text().notNull(),
    originalDigest: text().notNull(),
    checksum: text().notNull(),

    title: exactText().notNull(),
    summary: structure<Summary>().notNull(),
    draft: structure<Draft>(),
    degraded: boolean().notNull(),
    warnings: structure<Issue[]>().notNull(),
    maskedPaths: structure<string[]>().notNull(),
    argumentsDigest: text(),
    baseline: structure<Baseline>(),

    asked: structure<Asked>().notNull(),
    routing: structure<Routing>().notNull(),
    risk: level().notNull(),
    priority: level().notNull(),
    queue: text().notNull(),
    assigneeId: uuid(),
    assigneeName: text(),
    assignedUntil: instant(),
    allowedDecisions: structure<DecisionType[]>().notNull(),
    options: structure<Option[]>().notNull(),
    /** In the same order as `options`. Null where there is nothing to mask. */
    maskedOptions: structure<Option[]>(),
    requiresConfirmation: boolean().notNull(),
    approvalsNeeded: integer().notNull().default(1),
    approvals: structure<Approval[]>().notNull(),
    /** True from the moment a task is halted until a person lifts the halt. */
    halting: boolean().notNull(),

    timeoutMs: bigint({ mode: "number" }).notNull(),
    onTimeout: text({ enum: TIMEOUT_PATHS }).notNull(),
    defaultOption: exactText(),
    /** The queues that are still ahead of it. */
    escalateTo: structure<string[]>().notNull(),
    validForMs: bigint({ mode: "number" }).notNull(),

    decision: structure<Decision>(),
    /** Null where there is nothing to mask. */
    maskedDecision: structure<Decision>(),
    /** Tells a retry of the latest decision or edit from a competing request. */
    decisionDigest: text(),
    reopening: structure<Reopening>(),
    withdrawalReason: exactText(),
    attemptId: exactText(),
    resumedAt: instant(),
    /** When the sender was first told to stop. */
    abortDeliveredAt: instant(),
    outcome: structure<Omit<Outcome, keyof OutcomeData>>(),
    purgedAt: instant(),
    /** A rule named its queue, or it was routed to people. Otherwise a decision by the policy hides it from operators. */
    queued: boolean().notNull().default(false),
    /** A call's masked values, as proposed and as edited, for searches. */
    searchedValues: exactText(),
    /** These three repeat parts of the JSON above, for indexes. `indexedColumns` fills them at every write. */
    summaryText: exactText().notNull().default(""),
    searchedIds: exactText().notNull().default(""),
    drafting: boolean().notNull().default(false),
    /** A rule asks for a passkey with every decision but a rejection. It implies `requiresConfirmation`. */
    requiresPasskey: boolean().notNull().default(false),
    /** The agent's span, under which the review's own is recorded. */
    traceparent: text(),
  },
  (table) => [
    uniqueIndex("reviews_idempotency").on(table.idempotencyKey).where(sql`idempotency_key is not null`),
    uniqueIndex("reviews_dedupe").on(table.dedupeKey).where(sql`dedupe_key is not null`),
    index("reviews_queue").on(table.priority, table.deadline, table.number, table.queue).where(PENDING),
    index("reviews_assigned").on(table.assigneeId).where(sql`status = 'pending' and assignee_id is not null`),
    index("reviews_escalated").on(table.queue).where(sql`status = 'pending' and escalated`),
    index("reviews_due").on(table.deadline).where(PENDING),
    index("reviews_in_flight").on(table.resumedAt).where(IN_FLIGHT),
    index("reviews_settled_by_priority").on(table.priority, table.deadline).where(SETTLED),
    index("reviews_settled_by_deadline").on(table.deadline).where(SETTLED),
    // Equal entries are stored as one, so this is small enough to be read whole for a rare value in any column.
    index("reviews_settled_by_facet")
      .on(
        table.queue,
        table.tool,
        table.kind,
        table.status,
        table.risk,
        table.priority,
        table.decisionType,
        table.decidedBy,
        table.outcomeStatus,
        table.degraded,
        table.escalated,
      )
      .where(SETTLED),
    index("reviews_drafting").on(table.createdAt).where(sql`drafting`),
    index("reviews_unknown").on(table.number, table.queue).where(sql`outcome_status = 'unknown'`),
    index("reviews_precedent").on(table.agent, table.tool, table.number).where(DECIDED_BY_PERSON),
    index("reviews_by_time").on(table.createdAt),
    index("reviews_long_waits").on(sql`coalesce(decided_at, deadline)`, table.createdAt).where(WAITED_LONG),
    index("reviews_halting").on(sql`coalesce(task_id, session_id)`).where(sql`halting`),
    index("reviews_halting_sessions").on(table.sessionId).where(sql`halting`),
    index("reviews_uncollected").on(table.decidedAt).where(sql`status = 'decided' and handed_to <> agent`),
    index("reviews_rejected_calls").on(table.agent, table.contentDigest).where(sql`status = 'rejected'`),
    index("reviews_by_agent").on(table.agent, table.number),
    index("reviews_by_receiver").on(table.handedTo, table.number).where(sql`handed_to is not null`),
    index("reviews_by_session").on(table.sessionId, table.number).where(sql`session_id is not null`),
    index("reviews_by_task").on(table.taskId, table.number).where(sql`task_id is not null`),
    index("reviews_by_group").on(table.groupId, table.number).where(sql`group_id is not null`),
    index("reviews_by_correlation").on(table.correlationId),
    index("reviews_to_purge").on(table.kind, LAST_MOVED_AT).where(MAY_BE_PURGED),
    check(
      "reviews_decision_matches_status",
      sql`status = 'withdrawn' or (decision is null) = (status in ('pending', 'expired'))`,
    ),
    check("reviews_attempt_matches_status", sql`(attempt_id is not null) = (status in ('resumed', 'finished'))`),
    check("reviews_finished_has_outcome", sql`status <> 'finished' or outcome is not null`),
    check("reviews_checkpoint_has_tool", sql`(tool is not null) = (kind = 'checkpoint')`),
  ],
);

/** The bulky, sensitive part of a review. JSON is held as text, digit for digit. */
export const payloads = pgTable("payloads", {
  reviewId: uuid()
    .primaryKey()
    .references(() => reviews.id),
  original: bytes().notNull(),
  payload: text().$type<Whole<JsonText>>().notNull(),
  /** Null where there is nothing to mask. */
  maskedPayload: text(),
  /** What would run now, edits included. */
  arguments: text().$type<Whole<JsonText>>(),
  maskedArguments: text(),
  /** The schema that was posted with the call. */
  inputSchema: text(),
  state: text().$type<Whole<JsonText>>(),
  outcomeData: structure<Whole<OutcomeData>>(),
  maskedOutcomeData: structure<OutcomeData>(),
  /** A decision may name one of these as the summary that was read. */
  replacedSummaries: structure<ReplacedSummary[]>(),
});

/** How an agent's tasks ended. */
export const tasks = pgTable(
  "tasks",
  {
    agent: agentName().notNull(),
    taskId: exactText().notNull(),
    status: text({ enum: ["succeeded", "failed"] }).notNull(),
    endedAt: instant().notNull().defaultNow(),
  },
  (table) => [primaryKey({ columns: [table.agent, table.taskId] }), index("tasks_by_time").on(table.endedAt)],
);

/** The review that each user last had open. */
export const viewers = pgTable("viewers", {
  userId: uuid().primaryKey(),
  reviewId: uuid().notNull(),
  seenAt: instant().notNull(),
});
