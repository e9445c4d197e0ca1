import type { z } from "zod";
import type { Queryable } from "@/db/client";
import type { Caller } from "@/lib/base/actors";
import { Refusal } from "@/lib/base/errors";
import { parseInput } from "@/lib/base/input/parse-input";
import { authorize } from "@/lib/base/permissions";
import { traitsOf } from "@/lib/payloads/kinds";
import { decidersOf } from "@/lib/reviews/core/approvals";
import { digestOfArguments } from "@/lib/reviews/core/arguments";
import { alreadyResumed } from "@/lib/reviews/core/conflicts";
import { findHaltOfReplays, haltRefusal } from "@/lib/reviews/core/halts";
import { presentReview } from "@/lib/reviews/core/present";
import { refuseIfPurged } from "@/lib/reviews/core/purged";
import { denial, recheckApproved } from "@/lib/reviews/core/recheck";
import { isResumeToken } from "@/lib/reviews/core/resume-token";
import { isHighRisk } from "@/lib/reviews/core/route";
import { findStop, findStopOfReplays, rejectionByStop } from "@/lib/reviews/core/stops";
import { changeReview, type Transition } from "@/lib/reviews/core/transition";
import { type Wait, whilePending } from "@/lib/reviews/core/waiting";
import { type ResumeRequest, resumeRequest } from "@/lib/reviews/requests";
import { readCircumstances } from "@/lib/reviews/store/circumstances";
import { noteAgentSeen } from "@/lib/reviews/store/last-seen";
import { later, type ReviewRow, type StoredReview } from "@/lib/reviews/store/read-review";
import { unmasked } from "@/lib/reviews/store/secrets";
import type { Review } from "@/lib/reviews/types";
import { actionFor, type Continuation, continuationOf } from "./continuation";
import { reopenIfStale } from "./staleness";

/** For how long the attempt that won may ask again, having lost the reply. */
const RETRY_WINDOW_MS = 120_000;

export interface Resumed {
  review: Review;
  /** Null while the review is still pending. */
  continuation: Continuation | null;
}

const refused = (by: Caller, refusal: Refusal): Transition => ({
  by,
  event: { action: "review.resume_refused", data: { code: refusal.code, detail: refusal.message } },
  thenRefuse: refusal,
});

function checksumFault(row: ReviewRow, given: string | null | undefined): Refusal | null {
  if (!traitsOf(row).handsOnState || (!given && !isHighRisk(row.risk))) return null;
  if (given?.toLowerCase().replace(/^(sha256:)?/, "sha256:") === row.checksum) return null;
  const detail = given ? "This is not the checksum of the snapshot." : "A high-risk snapshot needs its checksum.";
  const errors = [{ pointer: "/checksum", detail }];
  return new Refusal("checksum_mismatch", `${detail} Read the payload and send the SHA-256 of its bytes.`, { errors });
}

/** The sender may be told to stop any number of times. The first time is recorded, and frees its dedupe key. */
function deliverAbort(agent: Caller, { row, now }: StoredReview): Transition | null {
  if (row.abortDeliveredAt || row.agent !== agent.name) return null;
  return {
    by: agent,
    event: { action: "review.abort_delivered", data: { status: row.status } },
    set: { abortDeliveredAt: now, dedupeKey: null },
  };
}

/** Releases a decision to one attempt. Whoever calls it has checked that the decision still holds. */
export function claimed(agent: Caller, { row, payload, now }: StoredReview, attemptId: string): Transition {
  const action = actionFor(row, agent.name) === "run" ? "run" : "continue";
  const digest = action === "run" ? digestOfArguments(unmasked(payload.arguments) ?? "") : row.checksum;
  if (action === "run" && digest !== row.argumentsDigest)
    throw new Error(`The arguments of review ${row.id} are not those decided.`);
  return {
    by: agent,
    event: { action: "review.resumed", data: { action, digest, version: row.version } },
    set: { status: "resumed", attemptId, resumedAt: now, dedupeKey: null },
  };
}

async function claim(db: Queryable, agent: Caller, review: StoredReview, request: ResumeRequest): Promise<Transition> {
  const { row } = review;
  const fault = checksumFault(row, request.checksum);
  if (fault) return refused(agent, fault);

  const routing = await recheckApproved(db, review);
  if (routing?.effect === "deny") return { ...denial(review, routing), next: (denied) => deliverAbort(agent, denied) };
  const { tool, taskId, sessionId } = row;
  const call = { agent: row.agent, tool, taskId, sessionId, userIds: decidersOf(row) };
  const { halt: ownHalt, isStopped, registry, users } = await readCircumstances(db, call);
  const stop = (isStopped && (await findStop(db, row.agent, sessionId))) || (await findStopOfReplays(db, row));
  if (stop && actionFor(row, agent.name) === "run") {
    return { ...rejectionByStop(review, stop), next: (rejected) => deliverAbort(agent, rejected) };
  }
  const halt = ownHalt ?? (await findHaltOfReplays(db, row));
  if (halt && actionFor(row, agent.name) === "run") return refused(agent, haltRefusal(halt, row.id));
  const reopening = await reopenIfStale(db, agent, review, { request, registry, users, routing });
  if (reopening) return reopening;

  return claimed(agent, review, request.attempt_id);
}

function step(db: Queryable, agent: Caller, review: StoredReview, request: ResumeRequest) {
  const { row, now } = review;
  if (!isResumeToken(request.resume_token, row, agent.name)) {
    return refused(agent, new Refusal("invalid_resume_token", "This resume token is not yours for this review."));
  }
  refuseIfPurged(row);
  if (row.status === "pending") return null;
  if (actionFor(row, agent.name) === "abort") return deliverAbort(agent, review);
  if (row.status === "decided") return claim(db, agent, review, request);
  const mayRetry = row.status === "resumed" && row.resumedAt && now < later(row.resumedAt, RETRY_WINDOW_MS);
  return mayRetry && row.attemptId === request.attempt_id ? null : refused(agent, alreadyResumed(row));
}

/** Claims a decision, waiting for one if asked. Of any number of attempts, on any number of replicas, one wins. */
export async function resume(
  agent: Caller,
  id: string,
  input: z.input<typeof resumeRequest>,
  wait: Wait = { seconds: 0 },
  minimal = false,
): Promise<Resumed> {
  authorize(agent, "review.resume");
  const request = parseInput(resumeRequest, input);
  const stored = await whilePending(wait, async () =>
    noteAgentSeen(agent, await changeReview(agent, id, (review, db) => step(db, agent, review, request))),
  );
  return {
    review: presentReview(agent, stored),
    continuation: stored.row.status === "pending" ? null : await continuationOf(stored, agent.name, minimal),
  };
}
