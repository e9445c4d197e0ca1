import { v7 as orderedId } from "uuid";
import type { Caller } from "@/lib/base/actors";
import { digest } from "@/lib/base/digest";
import { Refusal } from "@/lib/base/errors";
import { giveWay } from "@/lib/base/give-way";
import { stringifyJson } from "@/lib/base/json/stringify";
import { authorize } from "@/lib/base/permissions";
import { runtime } from "@/lib/base/runtime";
import { secretsIn } from "@/lib/masking/mask";
import { maskPayloadInTurns } from "@/lib/masking/mask-payload";
import { parseMarked } from "@/lib/masking/schema-guide";
import type { Reading } from "@/lib/payloads/kinds/reading";
import { readPayloadInTurns } from "@/lib/payloads/read-payload";
import type { Policy } from "@/lib/policy/compile";
import { currentPolicy } from "@/lib/policy/current";
import { callWith } from "@/lib/policy/subject";
import { digestOfArguments } from "@/lib/reviews/core/arguments";
import { decisionByPolicy } from "@/lib/reviews/core/by-policy";
import { haltRefusal, halts } from "@/lib/reviews/core/halts";
import { storeAndShow } from "@/lib/reviews/core/masked-copies";
import { presentReview } from "@/lib/reviews/core/present";
import { askedBy, routeReview } from "@/lib/reviews/core/route";
import { applyTransition, logTransition, type Transition } from "@/lib/reviews/core/transition";
import { actionFor, type Continuation, continuationOf } from "@/lib/reviews/resume/continuation";
import { claimed } from "@/lib/reviews/resume/resume";
import { type Circumstances, type ReplayKeys, readCircumstances } from "@/lib/reviews/store/circumstances";
import { countPosted, requireRoom } from "@/lib/reviews/store/pending-bound";
import { later, type ReviewRow, type StoredReview } from "@/lib/reviews/store/read-review";
import { asWhole, unmasked } from "@/lib/reviews/store/secrets";
import { insertReview } from "@/lib/reviews/store/write-review";
import type { Draft, Review } from "@/lib/reviews/types";
import { type Admission, admit, isAgent } from "./admit";
import { noteReplay } from "./note-replay";
import { findReplayed, replayKeys } from "./replay";

export interface Created {
  review: Review;
  replayed: boolean;
  /** Only if the post has claimed its call. */
  continuation?: Continuation;
}

export interface PostOptions {
  idempotencyKey?: string;
  /** With it, a call that the policy allows is claimed in the same write, which saves the resume. */
  attemptId?: string;
  minimal?: boolean;
}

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
  summaryText: "",
  searchedIds: "",
  drafting: false,
} satisfies Partial<ReviewRow>;

export function newReview(
  caller: Caller,
  agent: string,
  body: Uint8Array,
  admission: Admission,
  keys: ReplayKeys,
  policy: Policy,
  { number, now }: { number: number; now: Date },
  shown = storeAndShow(admission.reading, admission.schemas),
): StoredReview & { forwardTo: string | undefined } {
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
  return { row, payload, now, forwardTo: match.decidedBy?.to_agent };
}

export function creation(by: Caller, row: ReviewRow, forwardTo: string | undefined, attemptId?: string): Transition {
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
  };
  // A claim frees a dedupe key, so the retry of a post whose reply was lost would not find its review.
  const claim = (decided: StoredReview) =>
    attemptId && row.dedupeKey === null && actionFor(decided.row, by.name) === "run"
      ? claimed(by, decided, attemptId)
      : null;
  const next = (review: StoredReview) => {
    const decision = decisionByPolicy(review, forwardTo);
    return decision && { ...decision, next: claim };
  };
  return { by, event: { action: "review.created", data }, next };
}

/** Returns null if a request with the same key got there first. */
async function insert(
  caller: Caller,
  body: Uint8Array,
  { forwardTo, ...start }: ReturnType<typeof newReview>,
  attemptId?: string,
) {
  const original = Buffer.from(body.buffer, body.byteOffset, body.byteLength);
  const first = creation(caller, start.row, forwardTo, attemptId);
  await giveWay(body.length);
  const applied = await applyTransition(runtime().db, start, first, (db, review, events) =>
    insertReview(db, review, original, events),
  );
  for (const step of applied?.steps ?? []) logTransition(...step);
  return applied?.review ?? null;
}

export function circumstancesOf(agent: string, { envelope, action }: Reading, keys?: ReplayKeys) {
  const { taskId, sessionId } = envelope;
  return readCircumstances(runtime().db, { agent, taskId, sessionId, tool: action?.tool ?? null }, keys);
}

async function showInTurns({ reading, schemas }: Admission, length: number) {
  await giveWay(length);
  const inState = secretsIn(reading.state ?? null);
  const masked = await maskPayloadInTurns(length, reading.payload, parseMarked(schemas), inState);
  await giveWay(length);
  return storeAndShow(reading, schemas, masked);
}

/** The review that a post which is no replay would store, or its refusal. */
export async function prepareReview(
  caller: Caller,
  agent: string,
  body: Uint8Array,
  reading: Reading,
  keys: ReplayKeys,
  { registry, halt, number, now }: Pick<Circumstances, "registry" | "halt" | "now"> & { number: number },
) {
  await requireRoom(agent);
  await giveWay(body.length);
  const admission = await admit(agent, reading, registry);
  if (halt && reading.action) throw haltRefusal(halt, halt.id);
  const policy = await currentPolicy(runtime().db);
  const shown = await showInTurns(admission, body.length);
  await giveWay(body.length);
  return newReview(caller, agent, body, admission, keys, policy, { number, now }, shown);
}

async function post(caller: Caller, agent: string, body: Uint8Array, options: PostOptions = {}): Promise<Created> {
  const { idempotencyKey, attemptId, minimal = false } = options;
  const reading = await readPayloadInTurns(body);
  const keys = replayKeys(agent, reading, idempotencyKey);
  for (;;) {
    const { registry, halt, number, now } = await circumstancesOf(agent, reading, keys);
    // A replay comes first: it gets its review even if the registry has changed or its own task has halted since.
    if (number === null) {
      const first = await findReplayed(keys, reading, halt);
      if (first && (await noteReplay(first, reading))) return { review: presentReview(caller, first), replayed: true };
      continue;
    }
    const start = await prepareReview(caller, agent, body, reading, keys, { registry, halt, number, now });
    const stored = await insert(caller, body, start, attemptId);
    if (!stored) continue;
    countPosted(stored.row);
    const continuation = stored.row.status === "resumed" ? await continuationOf(stored, agent, minimal) : undefined;
    return { review: presentReview(caller, stored), replayed: false, continuation };
  }
}

export async function authorizeSubmission(user: Caller, agent: string): Promise<void> {
  authorize(user, "review.submit");
  if (!(await isAgent(runtime().db, agent))) throw new Refusal("not_found", "There is no agent of that name.");
}

export async function createReview(agent: Caller, body: Uint8Array, options?: PostOptions): Promise<Created> {
  authorize(agent, "review.create");
  return post(agent, agent.name, body, options);
}

/** A manager posts on behalf of an agent. The review is the agent's; the audit row names the manager. */
export async function submitReview(user: Caller, agent: string, body: Uint8Array): Promise<Created> {
  await authorizeSubmission(user, agent);
  return post(user, agent, body);
}
