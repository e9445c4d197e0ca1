import type { Caller } from "@/lib/base/actors";
import { Refusal } from "@/lib/base/errors";
import { giveWay } from "@/lib/base/give-way";
import { authorize } from "@/lib/base/permissions";
import { runtime } from "@/lib/base/runtime";
import { secretsIn } from "@/lib/masking/mask";
import { maskPayloadInTurns } from "@/lib/masking/mask-payload";
import { parseMarked } from "@/lib/masking/schema-guide";
import type { Reading } from "@/lib/payloads/kinds/reading";
import { readPayloadInTurns } from "@/lib/payloads/read-payload";
import { currentPolicy } from "@/lib/policy/current";
import { haltRefusal } from "@/lib/reviews/core/halts";
import { storeAndShow } from "@/lib/reviews/core/masked-copies";
import { presentReview } from "@/lib/reviews/core/present";
import { type Continuation, continuationOf } from "@/lib/reviews/resume/continuation";
import { type Circumstances, type ReplayKeys, readCircumstances } from "@/lib/reviews/store/circumstances";
import { countPosted, requireRoom } from "@/lib/reviews/store/pending-bound";
import type { Review } from "@/lib/reviews/types";
import { type Admission, admit, isAgent } from "./admit";
import { newReview } from "./new-review";
import { noteReplay } from "./note-replay";
import { findReplayed, replayKeys } from "./replay";
import { type Prepared, storeNew } from "./store-new";

const TRACEPARENT = /^[0-9a-f]{2}-[0-9a-f]{32}-[0-9a-f]{16}-[0-9a-f]{2}(?=-|$)/;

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
  /** The W3C header. One that is malformed is ignored, as the standard says. */
  traceparent?: string | null;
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
  { registry, halt, isStopped, number, now }: Omit<Circumstances, "number"> & { number: number },
): Promise<Prepared> {
  await requireRoom(agent);
  await giveWay(body.length);
  const admission = await admit(agent, reading, registry);
  if (halt && reading.action && !isStopped) throw haltRefusal(halt, halt.id);
  const policy = await currentPolicy(runtime().db);
  const shown = await showInTurns(admission, body.length);
  await giveWay(body.length);
  const without = (reached?: ReadonlyMap<string, string>) =>
    newReview(caller, agent, body, admission, keys, policy, { number, now, isStopped, reached }, shown);
  return { policy, isStopped, review: without(), without };
}

async function post(caller: Caller, agent: string, body: Uint8Array, options: PostOptions = {}): Promise<Created> {
  const { idempotencyKey, attemptId, minimal = false } = options;
  const traceparent = TRACEPARENT.exec(options.traceparent ?? "")?.[0] ?? null;
  const reading = await readPayloadInTurns(body);
  const keys = replayKeys(agent, reading, idempotencyKey);
  for (;;) {
    const circumstances = await circumstancesOf(agent, reading, keys);
    const { halt, number } = circumstances;
    // A replay comes first: it gets its review even if the registry has changed or its own task has halted since.
    if (number === null) {
      const first = await findReplayed(keys, reading, halt);
      if (first && (await noteReplay(first, reading))) return { review: presentReview(caller, first), replayed: true };
      continue;
    }
    const prepared = await prepareReview(caller, agent, body, reading, keys, { ...circumstances, number });
    const stored = await storeNew(caller, body, prepared, { attemptId, traceparent });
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
