import { v7 as orderedId } from "uuid";
import type { Caller } from "@/lib/base/actors";
import { digest } from "@/lib/base/digest";
import { stringifyJson } from "@/lib/base/json/stringify";
import { runtime } from "@/lib/base/runtime";
import type { Policy } from "@/lib/policy/compile";
import { callWith } from "@/lib/policy/subject";
import { digestOfArguments } from "@/lib/reviews/core/arguments";
import { decisionByPolicy } from "@/lib/reviews/core/by-policy";
import type { Routed } from "@/lib/reviews/core/grants";
import { halts } from "@/lib/reviews/core/halts";
import { storeAndShow } from "@/lib/reviews/core/masked-copies";
import { askedBy, type Routable, routeReview } from "@/lib/reviews/core/route";
import type { Transition } from "@/lib/reviews/core/transition";
import { actionFor } from "@/lib/reviews/resume/continuation";
import { claimed } from "@/lib/reviews/resume/resume";
import type { ReplayKeys } from "@/lib/reviews/store/circumstances";
import { later, type ReviewRow, type StoredReview } from "@/lib/reviews/store/read-review";
import { asWhole, unmasked } from "@/lib/reviews/store/secrets";
import type { Draft } from "@/lib/reviews/types";
import type { Admission } from "./admit";

function firstDraft(): Draft {
  const { model } = runtime();
  return { status: model ? "pending" : "skipped", model: model?.name ?? null, attempts: 0 };
}

/** The columns that later steps fill, and those that each write derives. No other part of a new row has any of them. */
const UNTOUCHED = {
  decisionType: null,
  decidedBy: null,
  decidedAt: null,
  outcomeStatus: null,
  handedTo: null,
  assigneeId: null,
  assigneeName: null,
  assignedUntil: null,
  decision: null,
  maskedDecision: null,
  decisionDigest: null,
  reopening: null,
  withdrawalReason: null,
  attemptId: null,
  resumedAt: null,
  abortDeliveredAt: null,
  outcome: null,
  purgedAt: null,
  traceparent: null,
  summaryText: "",
  searchedIds: "",
  drafting: false,
} satisfies Partial<ReviewRow>;

interface Arrival extends Pick<Routable, "now" | "isStopped" | "reached"> {
  number: number;
}

export type NewReview = StoredReview & Routed & { forwardTo: string | undefined };

export function newReview(
  caller: Caller,
  agent: string,
  body: Uint8Array,
  admission: Admission,
  keys: ReplayKeys,
  policy: Policy,
  { number, now, isStopped, reached }: Arrival,
  shown = storeAndShow(admission.reading, admission.schemas),
): NewReview {
  const { reading, toAgent, baseline, inspection } = admission;
  const { envelope } = reading;
  const { kind, degraded, allowedDecisions, action } = reading;
  const facts = {
    agent,
    kind,
    degraded,
    allowedDecisions,
    tool: action?.tool ?? null,
    asked: askedBy(envelope, admission.tool?.risk ?? null, policy),
  };
  const { route, match } = routeReview(policy, {
    ...facts,
    call: inspection && callWith(inspection, admission.tool),
    payload: reading.payload,
    secrets: shown.secrets,
    now,
    isStopped,
    reached,
  });
  // Ids that rise with time go to the end of each index, so a write costs the same however long the history is.
  const id = orderedId();
  const row: ReviewRow = {
    ...UNTOUCHED,
    ...facts,
    ...route,
    ...keys,
    ...shown.row,
    id,
    number,
    status: "pending",
    version: 1,
    createdAt: now,
    escalated: false,
    toAgent,
    agentLastSeenAt: caller.type === "agent" ? now : null,
    checkpointId: envelope.checkpointId,
    sessionId: envelope.sessionId,
    taskId: envelope.taskId,
    correlationId: envelope.correlationId ?? orderedId(),
    groupId: envelope.groupId,
    requestedBy: envelope.requestedBy,
    contentDigest: reading.contentDigest,
    originalDigest: digest(body),
    draft: reading.fromRaw ? firstDraft() : null,
    argumentsDigest: shown.payload.arguments && digestOfArguments(unmasked(shown.payload.arguments)),
    baseline,
    options: reading.options,
    approvals: [],
    halting: halts(reading.kind, envelope),
    deadline: later(now, route.timeoutMs),
    defaultOption: envelope.defaultOption,
  };
  const payload = {
    ...shown.payload,
    reviewId: id,
    inputSchema: admission.postedSchema,
    state: reading.state === undefined ? null : asWhole(stringifyJson(reading.state)),
    outcomeData: null,
    maskedOutcomeData: null,
    replacedSummaries: null,
  };
  return { row, payload, now, route, match, forwardTo: match.decidedBy?.to_agent };
}

/** `decided` is a decision that a stop or a grant has made already, in the place of the policy's. */
export function creation(
  by: Caller,
  row: ReviewRow,
  forwardTo: string | undefined,
  attemptId?: string,
  decided?: Transition | null,
): Transition {
  const { kind, risk, priority, queue, checksum, degraded, routing } = row;
  const data = {
    kind,
    risk,
    priority,
    queue,
    checksum,
    degraded,
    deadline: row.deadline.toISOString(),
    arguments_digest: row.argumentsDigest,
    rule: routing.rule,
    policy_version: routing.version,
    approvals_needed: row.approvalsNeeded,
    ...(routing.limits && { limits: routing.limits }),
  };
  // A claim frees a dedupe key, so the retry of a post whose reply was lost would not find its review.
  const claim = (review: StoredReview) =>
    attemptId && row.dedupeKey === null && actionFor(review.row, by.name) === "run"
      ? claimed(by, review, attemptId)
      : null;
  const next = (review: StoredReview) => {
    const decision = decided ?? decisionByPolicy(review, forwardTo);
    return decision && { ...decision, next: claim };
  };
  return { by, event: { action: "review.created", data }, next };
}
