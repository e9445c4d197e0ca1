import { randomUUID } from "node:crypto";
import { HoldshortError, hasCode } from "./errors.js";
import { type Connection, type RequestOptions, request } from "./http.js";
import { isRecord, textAt } from "./json.js";
import type { Continuation, Outcome, Review } from "./types.js";

const LONGEST_POLL_MS = 50_000;
/** Tidying up after an abort must not keep the caller for long. */
export const TIDY_UP = () => ({ retryMs: 1000, signal: AbortSignal.timeout(3000) });

/** How a guarded call talks to Holdshort. It is the same for its post and its resume. */
export interface Claimant {
  attemptId: string;
  /** Leaves the plan, the prompt and an unchanged payload out of the replies. */
  minimal: boolean;
}

/** Never stored: a restarted agent that knew the attempt's id could be given the same run again. */
export const newClaimant = (minimal = false): Claimant => ({ attemptId: randomUUID(), minimal });

export const MINIMAL = { prefer: "return=minimal" };
export const CANCELLED = { status: "failed", error: "Cancelled before it ran." } as const;

type Released = Omit<Continuation, "report" | "attemptId">;

/** A post for a claimant has `continuation` if the policy has allowed its call. */
export type Posted = Review & { continuation?: Omit<Released, "review"> };

export interface ClaimOptions {
  /** @internal */
  claimant?: Claimant;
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

function requireSound(released: Released, id: string): Released {
  if (released.review?.id === id && (released.action !== "run" || isRecord(released.tool_call?.arguments)))
    return released;
  throw new HoldshortError({ code: "unexpected_reply", detail: "The reply is no decision." });
}

/** Null if the review turns out to be pending, as it is again after a stale approval. */
async function resumeOnce(connection: Connection, { id }: Review, how: RequestOptions): Promise<Released | null> {
  try {
    const { status, text, value } = await request<Released>(connection, "POST", `/reviews/${id}/resume`, how);
    if (status === 202) return null;
    const argumentsText = value.action === "run" ? textAt(text, ["tool_call", "arguments"]) : undefined;
    return requireSound({ ...value, argumentsText }, id);
  } catch (error) {
    if (hasCode(error, "stale")) return null;
    throw error;
  }
}

/** Waits for the decision and claims it. Null if there is none in time, in which case the review stays open. */
export async function claim(
  connection: Connection,
  { continuation, ...start }: Posted,
  options: ClaimOptions = {},
): Promise<Continuation | null> {
  const { waitMs = Number.POSITIVE_INFINITY, signal, keepOpen, facts, claimant = newClaimant() } = options;
  const end = Date.now() + waitMs;
  const attempt_id = claimant.attemptId;
  const report = (outcome: Outcome, how = {}) =>
    request(connection, "POST", `/reviews/${start.id}/outcome`, {
      body: { ...outcome, attempt_id },
      headers: MINIMAL,
      ...how,
    });
  const continued = (released: Released): Continuation => {
    signal?.throwIfAborted();
    return {
      ...released,
      attemptId: attempt_id,
      report: async (outcome) => void (released.action === "abort" || (await report(outcome))),
    };
  };

  try {
    if (continuation && options.claimant) return continued(requireSound({ ...continuation, review: start }, start.id));
    for (let review = start; ; review = { ...review, status: "pending" }) {
      review = await untilDecided(connection, review, end, signal);
      if (review.status === "pending") return null;
      const body = { ...(await facts?.()), resume_token: review.resume_token, attempt_id };
      const released = await resumeOnce(connection, review, { body, signal, headers: claimant.minimal ? MINIMAL : {} });
      if (released) return continued(released);
      signal?.throwIfAborted();
    }
  } catch (error) {
    if (!signal?.aborted) throw error;
    // One of the two applies, depending on whether the claim got through before the abort.
    await Promise.all([
      keepOpen || withdrawQuietly(connection, start.id),
      report(CANCELLED, TIDY_UP()).catch(() => {}),
    ]);
    throw signal.reason;
  }
}
