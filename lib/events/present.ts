import { eq, sql } from "drizzle-orm";
import type { Queryable } from "@/db/client";
import { audit, payloads, reviews } from "@/db/schema";
import { REVIEW_EVENTS } from "@/lib/audit/actions/reviews";
import { presentActor, presentTime } from "@/lib/audit/present";
import { digest } from "@/lib/base/digest";
import { serialize, verbatim } from "@/lib/base/json/serialize";
import { reviewUrl, shownId } from "@/lib/reviews/core/present";
import { resumeToken } from "@/lib/reviews/core/resume-token";
import { SHOWN_ARGUMENTS, shownDecision } from "@/lib/reviews/store/secrets";
import { belongsTo } from "@/lib/reviews/store/visible";
import { BULKY_PARTS, type Event, type EventType } from "./types";

/** For each bulky part. With both, an event stays near the 20 KB that Standard Webhooks suggests. */
const MAX_PART_BYTES = 8 * 1024;

const REVIEW_COLUMNS = {
  id: reviews.id,
  number: reviews.number,
  kind: reviews.kind,
  status: reviews.status,
  version: reviews.version,
  agent: reviews.agent,
  handedTo: reviews.handedTo,
  tool: reviews.tool,
  risk: reviews.risk,
  priority: reviews.priority,
  queue: reviews.queue,
  deadline: reviews.deadline,
  checksum: reviews.checksum,
  originalDigest: reviews.originalDigest,
  decision: reviews.decision,
  maskedDecision: reviews.maskedDecision,
  checkpointId: reviews.checkpointId,
  sessionId: reviews.sessionId,
  taskId: reviews.taskId,
  correlationId: reviews.correlationId,
  groupId: reviews.groupId,
  maskedPaths: reviews.maskedPaths,
  purgedAt: reviews.purgedAt,
};

/** Audit rows with their reviews. Large arguments never leave the database. */
export const selectEvents = (db: Queryable) =>
  db
    .select({
      entry: {
        id: audit.id,
        at: audit.at,
        action: audit.action,
        actorType: audit.actorType,
        actorId: audit.actorId,
        actorName: audit.actorName,
      },
      row: REVIEW_COLUMNS,
      args: sql<
        string | null
      >`case when octet_length(${SHOWN_ARGUMENTS}) <= ${MAX_PART_BYTES} then ${SHOWN_ARGUMENTS} end`,
    })
    .from(audit)
    .innerJoin(reviews, eq(reviews.id, audit.reviewId))
    .leftJoin(payloads, eq(payloads.reviewId, reviews.id));

export type EventRow = Awaited<ReturnType<typeof selectEvents>>[number];

const fits = (value: unknown): boolean => Buffer.byteLength(serialize(value)) <= MAX_PART_BYTES;

/** Secrets are masked for every reader. `agent` names the agent that reads it, if one does. */
export function presentEvent({ entry, row, args }: EventRow, agent: string | null): Event {
  const timestamp = presentTime(entry.at);
  const toolCall = row.tool === null || args === null ? null : { name: row.tool, arguments: verbatim(args) };
  const decision = row.decision && fits(row.decision) ? shownDecision(row) : null;
  const label = <Id extends string | null>(id: Id) => (agent === null ? shownId(row, id) : id);
  const missing = { tool_call: row.tool !== null && !toolCall, decision: row.decision !== null && !decision };
  return {
    // A restored database draws the same audit ids again, so the id alone would pass a new event off as an old one.
    id: `evt_${digest(`${row.id} ${entry.id} ${timestamp}`).slice(-32)}`,
    type: Object.hasOwn(REVIEW_EVENTS, entry.action) ? (entry.action as EventType) : "audit.damaged",
    timestamp,
    data: {
      actor: presentActor(entry),
      review: {
        id: row.id,
        number: row.number,
        url: reviewUrl(row.id),
        kind: row.kind,
        status: row.status,
        version: row.version,
        agent: row.agent,
        handed_to: row.handedTo,
        session_id: label(row.sessionId),
        task_id: label(row.taskId),
        correlation_id: label(row.correlationId),
        group_id: label(row.groupId),
        risk: row.risk,
        priority: row.priority,
        queue: row.queue,
        deadline: row.deadline.toISOString(),
        checksum: row.checksum,
        decision,
        tool_call: toolCall,
        ...(agent !== null && belongsTo(agent, row) && { resume_token: resumeToken(row, agent) }),
      },
      omitted: BULKY_PARTS.filter((part) => missing[part]),
    },
  };
}
