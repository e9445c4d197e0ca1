import { randomUUID } from "node:crypto";
import { HoldshortError, hasCode } from "./errors.js";
import { type Connection, request } from "./http.js";
import { isRecord, textAt } from "./json.js";
import type { Continuation, Outcome, Review } from "./types.js";

const LONGEST_POLL_MS = 50_000;
/** Tidying up after an abort must not keep the caller for long. */
export const TIDY_UP = () => ({ retryMs: 1000, signal: AbortSignal.timeout(3000) });

export interface ClaimOptions {
  /** How long to wait for a decision. For ever, or until the review's deadline, if left out. */
  waitMs?: number;
  /** Aborting withdraws the review. */
  signal?: AbortSignal;
  /** Leaves the review open on abort, for a caller that may ask again. */
  keepOpen?: boolean;
  /** Called just before each claim, so that what it says is current. */
  facts?: () => Promise<{ tool_version?: string; preconditions?: Record<string, string>; checksum?: string }>;
}

export async function withdrawQuietly(connection: Connection, id: string): Promise<void> {
  const body = { reason: "The agent's run was cancelled." };
  await request(connection, "POST", `/reviews/${id}/withdraw`, { body, ...TIDY_UP() }).catch(() => {});
}

async function untilDecided(connection: Connection, start: Review, end: number, signal?: AbortSignal): Promise<Review> {
  let review = start;
  while (review.status === "pending" && Date.now() < end) {
    const waitMs = Math.max(0, Math.min(end - Date.now(), LONGEST_POLL_MS));
    const path = `/reviews/${review.id}?wait=${waitMs / 1000}`;
    review = (await request<Review>(connection, "GET", path, { waitMs, signal })).value;
  }
  return review;
}

/** Null if the review turns out to be pending, as it is again after a stale approval. */
async function resumeOnce(connection: Connection, review: Review, body: object, signal?: AbortSignal) {
  try {
    const path = `/reviews/${review.id}/resume`;
    const { status, text, value } = await request<Omit<Continuation, "report" | "attemptId">>(
      connection,
      "POST",
      path,
      {
        body,
        signal,
      },
    );
    if (status === 202) return null;
    const isSound = value.review?.id === review.id && (value.action !== "run" || isRecord(value.tool_call?.arguments));
    if (status !== 200 || !isSound)
      throw new HoldshortError({ code: "unexpected_reply", detail: "The reply is no decision." });
    return { ...value, argumentsText: value.action === "run" ? textAt(text, ["tool_call", "arguments"]) : undefined };
  } catch (error) {
    if (hasCode(error, "stale")) return null;
    throw error;
  }
}

/** Waits for the decision and claims it. Null if there is none in time, in which case the review stays open. */
export async function claim(
  connection: Connection,
  start: Review,
  options: ClaimOptions = {},
): Promise<Continuation | null> {
  const { waitMs = Number.POSITIVE_INFINITY, signal, keepOpen, facts } = options;
  const end = Date.now() + waitMs;
  // Never stored: a restarted agent that knew it could be given the same run again.
  const attempt_id = randomUUID();
  const report = (outcome: Outcome, how = {}) =>
    request(connection, "POST", `/reviews/${start.id}/outcome`, { body: { ...outcome, attempt_id }, ...how });

  try {
    for (let review = start; ; review = { ...review, status: "pending" }) {
      review = await untilDecided(connection, review, end, signal);
      if (review.status === "pending") return null;
      const body = { ...(await facts?.()), resume_token: review.resume_token, attempt_id };
      const reply = await resumeOnce(connection, review, body, signal);
      signal?.throwIfAborted();
      if (reply)
        return {
          ...reply,
          attemptId: attempt_id,
          report: async (outcome) => void (reply.action === "abort" || (await report(outcome))),
        };
    }
  } catch (error) {
    if (!signal?.aborted) throw error;
    // One of the two applies, depending on whether the claim got through before the abort.
    const cancelled = { status: "failed", error: "Cancelled before it ran." } as const;
    await Promise.all([
      keepOpen || withdrawQuietly(connection, start.id),
      report(cancelled, TIDY_UP()).catch(() => {}),
    ]);
    throw signal.reason;
  }
}
