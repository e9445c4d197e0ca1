import { randomUUID } from "node:crypto";
import { sql } from "drizzle-orm";
import { payloads, reviews } from "@/db/schema";
import { authorize } from "@/lib/access/permissions";
import type { Caller } from "@/lib/access/types";
import { digest } from "@/lib/digest";
import { Refusal } from "@/lib/errors";
import { stringifyJson } from "@/lib/json/stringify";
import { readPayload } from "@/lib/payloads/read-payload";
import type { Policy } from "@/lib/policy/compile";
import { currentPolicy } from "@/lib/policy/current";
import { runtime } from "@/lib/runtime";
import { type Admission, admit, isAgent } from "./admit";
import { digestOfArguments } from "./arguments";
import { decisionByPolicy } from "./by-policy";
import { findHalt, haltRefusal, halts } from "./halts";
import { presentReview } from "./present";
import { findReplayed, type ReplayKeys, replayKeys } from "./replay";
import { askedBy, routeReview } from "./route";
import { storeAndShow } from "./shown";
import type { ReviewRow } from "./stored";
import { applyTransition, logTransition, type Transition } from "./transition";
import type { Draft, Issue, Review } from "./types";

export interface Created {
  review: Review;
  replayed: boolean;
}

function firstDraft(): Draft {
  const { model } = runtime();
  return { status: model ? "pending" : "skipped", model: model?.name ?? null, attempts: 0 };
}

export function newReview(
  caller: Caller,
  agent: string,
  body: Uint8Array,
  admission: Admission,
  keys: ReplayKeys,
  policy: Policy,
) {
  const { reading, toAgent, baseline } = admission;
  const { envelope } = reading;
  const shown = storeAndShow(reading, admission.schemas);
  const { kind, degraded, allowedDecisions, action } = reading;
  const facts = {
    agent,
    kind,
    degraded,
    allowedDecisions,
    tool: action?.tool ?? null,
    asked: askedBy(envelope, admission.toolRisk, policy),
  };
  const { route, rule } = routeReview(policy, {
    ...facts,
    args: action?.arguments ?? null,
    payload: reading.payload,
    secrets: shown.secrets,
  });
  const id = randomUUID();
  const row = {
    ...facts,
    ...route,
    ...keys,
    ...shown.row,
    id,
    status: "pending" as const,
    toAgent,
    agentLastSeenAt: caller.type === "agent" ? sql`now()` : null,
    checkpointId: envelope.checkpointId,
    sessionId: envelope.sessionId,
    taskId: envelope.taskId,
    correlationId: envelope.correlationId ?? randomUUID(),
    groupId: envelope.groupId,
    requestedBy: envelope.requestedBy,
    contentDigest: reading.contentDigest,
    originalDigest: digest(body),
    draft: reading.fromRaw ? firstDraft() : null,
    argumentsDigest: shown.payload.arguments && digestOfArguments(shown.payload.arguments),
    baseline,
    options: reading.options,
    approvals: [],
    halting: halts(reading.kind, envelope),
    deadline: sql`now() + ${route.timeoutMs}::float8 * interval '1 millisecond'`,
    defaultOption: envelope.defaultOption,
  };
  const payload = {
    ...shown.payload,
    reviewId: id,
    inputSchema: admission.postedSchema,
    state: reading.state === undefined ? null : stringifyJson(reading.state),
    outcomeData: null,
    maskedOutcomeData: null,
    replacedSummaries: null,
  };
  return { row, payload, forwardTo: rule?.to_agent };
}

export function creation(by: Caller, row: ReviewRow, forwardTo: string | undefined): Transition {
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
  return { by, event: { action: "review.created", data }, next: (review) => decisionByPolicy(review, forwardTo) };
}

/** Returns null if a request with the same key got there first. */
async function insert(caller: Caller, body: Uint8Array, values: ReturnType<typeof newReview>) {
  const applied = await runtime().db.transaction(async (tx) => {
    const [row] = await tx.insert(reviews).values(values.row).onConflictDoNothing().returning();
    if (!row) return null;
    await tx.insert(payloads).values({ ...values.payload, original: Buffer.from(body) });
    return applyTransition(
      tx,
      { row, payload: values.payload, now: row.createdAt },
      creation(caller, row, values.forwardTo),
    );
  });
  for (const step of applied?.steps ?? []) logTransition(...step);
  return applied?.review ?? null;
}

async function post(caller: Caller, agent: string, body: Uint8Array, idempotencyKey?: string): Promise<Created> {
  const reading = readPayload(body);
  const keys = replayKeys(reading, idempotencyKey);
  for (;;) {
    // A replay comes first: it gets its review even if the registry has changed or the task has halted since.
    const first = await findReplayed(agent, keys, reading);
    if (first) return { review: presentReview(caller, first), replayed: true };
    const admission = await admit(agent, reading);
    const halt = reading.action && (await findHalt(runtime().db, { agent, ...reading.envelope }));
    if (halt) throw haltRefusal(halt, halt.id);
    const policy = await currentPolicy(runtime().db);
    const stored = await insert(caller, body, newReview(caller, agent, body, admission, keys, policy));
    if (stored) return { review: presentReview(caller, stored), replayed: false };
  }
}

async function check(agent: string, body: Uint8Array): Promise<{ degraded: boolean; warnings: Issue[] }> {
  const { reading, schemas } = await admit(agent, readPayload(body));
  return { degraded: reading.degraded, warnings: storeAndShow(reading, schemas).row.warnings };
}

async function authorizeSubmission(user: Caller, agent: string): Promise<void> {
  authorize(user, "review.submit");
  if (!(await isAgent(runtime().db, agent))) throw new Refusal("not_found", "There is no agent of that name.");
}

export async function createReview(agent: Caller, body: Uint8Array, idempotencyKey?: string): Promise<Created> {
  authorize(agent, "review.create");
  return post(agent, agent.name, body, idempotencyKey);
}

/** Refuses what `createReview` would refuse as invalid, and stores nothing. */
export async function checkReview(agent: Caller, body: Uint8Array) {
  authorize(agent, "review.create");
  return check(agent.name, body);
}

/** A manager posts on behalf of an agent. The review is the agent's; the audit row names the manager. */
export async function submitReview(user: Caller, agent: string, body: Uint8Array): Promise<Created> {
  await authorizeSubmission(user, agent);
  return post(user, agent, body);
}

export async function checkSubmission(user: Caller, agent: string, body: Uint8Array) {
  await authorizeSubmission(user, agent);
  return check(agent, body);
}
