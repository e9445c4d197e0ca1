import {
  type Attributes,
  defaultTextMapGetter,
  ROOT_CONTEXT,
  SpanKind,
  SpanStatusCode,
  type Tracer,
} from "@opentelemetry/api";
import { W3CTraceContextPropagator } from "@opentelemetry/core";
import { reviewUrl } from "@/lib/reviews/core/present";
import type { ReviewRow } from "@/lib/reviews/store/read-review";

/** After these, nothing more is expected of the agent or of a person. */
export const ENDINGS = new Set([
  "review.finished",
  "review.outcome_unknown",
  "review.rejected",
  "review.expired",
  "review.withdrawn",
]);

const propagator = new W3CTraceContextPropagator();

/** Names, words of Holdshort's own and numbers. Nothing from a payload or a note, and no person's address. */
const attributesOf = (row: ReviewRow): Attributes => ({
  "holdshort.review.id": row.id,
  "holdshort.review.number": row.number,
  "holdshort.review.url": reviewUrl(row.id),
  "holdshort.review.kind": row.kind,
  "holdshort.review.status": row.status,
  "holdshort.queue": row.queue,
  "holdshort.risk": row.risk,
  "holdshort.rule": row.routing.rule ?? undefined,
  "holdshort.decision": row.decisionType ?? undefined,
  "holdshort.decided_by": row.decision?.by.type,
  "holdshort.wait_ms": row.decidedAt ? row.decidedAt.getTime() - row.createdAt.getTime() : undefined,
  "holdshort.outcome": row.outcomeStatus ?? undefined,
  "gen_ai.agent.name": row.agent,
  "gen_ai.tool.name": row.tool ?? undefined,
});

/** A review may last for days, across restarts and replicas. So its span is made when it ends, from its stored times. */
export function recordSpan(tracer: Tracer, row: ReviewRow): void {
  const parent = propagator.extract(ROOT_CONTEXT, { traceparent: row.traceparent ?? undefined }, defaultTextMapGetter);
  const options = { kind: SpanKind.SERVER, startTime: row.createdAt, attributes: attributesOf(row) };
  const span = tracer.startSpan(`review ${row.tool ?? row.kind}`, options, parent);
  if (row.decidedAt) span.addEvent("decided", row.decidedAt);
  if (row.resumedAt) span.addEvent("resumed", row.resumedAt);
  if (row.outcomeStatus === "failed") span.setStatus({ code: SpanStatusCode.ERROR });
  span.end(new Date());
}
