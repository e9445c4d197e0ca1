import { createHash, randomUUID } from "node:crypto";
import {
  CANCELLED,
  type Claimant,
  type ClaimOptions,
  claim,
  MINIMAL,
  type Posted,
  TIDY_UP,
  withdrawQuietly,
} from "./claim.js";
import { HoldshortError, hasCode } from "./errors.js";
import type * as Handoffs from "./handoff-types.js";
import { type Connection, type RequestOptions, request } from "./http.js";
import { textAt } from "./json.js";
import { Registry, type ToolDescription } from "./registry.js";
import { traceparentFor } from "./trace.js";
import type { Continuation, Envelope, Issue, Kind, Outcome, Review } from "./types.js";

export interface ClientOptions {
  /** `HOLDSHORT_URL` if left out. */
  url?: string;
  /** `HOLDSHORT_API_KEY` if left out. */
  apiKey?: string;
  /** For how long a request is tried again while Holdshort cannot be reached. One minute if left out. */
  retryMs?: number;
}

export interface PostOptions {
  /** @internal Claims the call in the same request, if the policy allows it at once. */
  claimant?: Claimant;
  /** Stays the same when this very step is replayed. Never a model's tool call id alone, which models reuse. */
  idempotencyKey?: string;
  /** Aborting withdraws the review. */
  signal?: AbortSignal;
  /** Leaves the review open on abort, for a caller that may ask again. */
  keepOpen?: boolean;
  /** The W3C `traceparent` of the span that the review belongs under. The active OpenTelemetry span if left out. */
  traceparent?: string;
}

export interface DryRun {
  degraded: boolean;
  warnings: Issue[];
  /** The key is in use, so a post would return this review and make none. */
  replay_of?: Pick<Review, "id" | "number" | "status">;
  /** The rule that would reject it as it arrives. */
  denied_by?: string;
}

/** Posts one kind of handoff. With `dryRun`, it is only checked. */
export interface Handoff<Payload, Raw> {
  (payload: Payload | Handoffs.FromRaw<Raw>, options?: PostOptions & { dryRun?: false }): Promise<Review>;
  (
    payload: Payload | Handoffs.FromRaw<Raw>,
    options: Pick<PostOptions, "idempotencyKey"> & { dryRun: true },
  ): Promise<DryRun>;
}

const sha256 = (text: string) => createHash("sha256").update(text).digest("hex");

function setting(given: string | undefined, name: string): string {
  const value = (given ?? process.env[name])?.trim();
  if (!value) throw new Error(`Set ${name}, or pass it to new Holdshort().`);
  return value;
}

export class Holdshort {
  readonly #connection: Connection;
  readonly #registry: Registry;

  constructor({ url, apiKey, retryMs = 60_000 }: ClientOptions = {}) {
    const address = setting(url, "HOLDSHORT_URL").replace(/\/+$/, "");
    if (!/^https?:\/\/./.test(address)) throw new Error("HOLDSHORT_URL must begin with http:// or https://.");
    this.#connection = { url: address, apiKey: setting(apiKey, "HOLDSHORT_API_KEY"), retryMs };
    this.#registry = new Registry(this.#connection);
  }

  readonly incompleteTask = this.#handoff<Handoffs.IncompleteTask, Handoffs.RawIncompleteTask>("incomplete_task");
  readonly toolFailure = this.#handoff<Handoffs.ToolFailure, Handoffs.RawToolFailure>("tool_failure");
  readonly snapshot = this.#handoff<Handoffs.Snapshot, Handoffs.RawSnapshot>("snapshot");
  readonly clarification = this.#handoff<Handoffs.Clarification, Handoffs.RawClarification>("clarification");

  #handoff<Payload extends Envelope, Raw>(kind: Kind) {
    return (async (payload: Envelope, options: PostOptions & { dryRun?: boolean } = {}): Promise<Review | DryRun> => {
      const body = { ...payload, kind };
      if (!options.dryRun) return this.post(body, options);
      const headers = options.idempotencyKey ? { "idempotency-key": sha256(options.idempotencyKey) } : undefined;
      return (await request<DryRun>(this.#connection, "POST", "/reviews?dry_run=true", { body, headers })).value;
    }) as Handoff<Payload, Raw>;
  }

  /** Posts any payload. It always goes with a key, so a retry makes no second review. */
  async post(payload: Envelope, options: PostOptions = {}): Promise<Review> {
    const { idempotencyKey, signal, keepOpen, claimant } = options;
    const traceparent = traceparentFor(options.traceparent);
    const hasOwnKey = payload.dedupe_key || (payload.checkpoint_id && payload.session_id);
    // Hashed, since a header cannot carry every string.
    const key = idempotencyKey ? sha256(idempotencyKey) : hasOwnKey ? undefined : randomUUID();
    const headers = {
      ...(key && { "idempotency-key": key }),
      ...(claimant?.minimal && MINIMAL),
      ...(traceparent && { traceparent }),
    };
    // A claim whose reply is abandoned would use up the call that `keepOpen` is meant to keep.
    const isClaiming = claimant && !keepOpen;
    const path = isClaiming ? `/reviews?attempt_id=${claimant.attemptId}` : "/reviews";
    const send = (how: RequestOptions) =>
      request<Posted>(this.#connection, "POST", path, { body: payload, headers, ...how });
    signal?.throwIfAborted();
    const { value: review, text } = await send({ signal }).catch((error: unknown) => {
      if (!signal?.aborted || keepOpen) throw error;
      // It may have been stored all the same, and only its key can find it to be withdrawn.
      return send(TIDY_UP()).catch(() => Promise.reject(error));
    });
    if (!review.resume_token) throw new HoldshortError({ code: "unexpected_reply", detail: "The reply is no review." });
    if (review.continuation)
      review.continuation.argumentsText = textAt(text, ["continuation", "tool_call", "arguments"]);
    if (signal?.aborted && isClaiming && review.status === "resumed") {
      const body = { ...CANCELLED, attempt_id: claimant.attemptId };
      await request(this.#connection, "POST", `/reviews/${review.id}/outcome`, { body, ...TIDY_UP() }).catch(() => {});
    } else if (signal?.aborted && !keepOpen) await withdrawQuietly(this.#connection, review.id);
    signal?.throwIfAborted();
    return review;
  }

  /** Announces a tool ahead of its first call, so that all of them are registered in one request. */
  register(tool: ToolDescription): void {
    this.#registry.add(tool);
  }

  /** Registers the tool if need be, and posts the call. `args` may be a `RawJson`. */
  async checkpoint(
    tool: ToolDescription,
    args: object,
    fields: Envelope = {},
    options: PostOptions = {},
  ): Promise<Review> {
    const payload = { ...fields, pending_action: { tool: tool.name, arguments: args, tool_version: tool.version } };
    this.#registry.add(tool);
    for (let tries = 1; ; tries++) {
      await this.#registry.flush(tool, options.signal);
      try {
        return await this.post(payload, options);
      } catch (error) {
        if (tries === 3 || !hasCode(error, "unknown_tool")) throw error;
        this.#registry.addAgain(tool);
      }
    }
  }

  async review(id: string, signal?: AbortSignal): Promise<Review> {
    return (await request<Review>(this.#connection, "GET", `/reviews/${encodeURIComponent(id)}`, { signal })).value;
  }

  /** Reads a payload, and throws unless its bytes have the review's checksum. */
  async payload(review: Review): Promise<{ payload: Record<string, unknown>; checksum: string }> {
    const { text, value } = await request<Record<string, unknown>>(
      this.#connection,
      "GET",
      `/reviews/${review.id}/payload`,
    );
    const checksum = `sha256:${sha256(text)}`;
    if (checksum === review.checksum) return { payload: value, checksum };
    throw new HoldshortError({
      code: "checksum_mismatch",
      detail: `The payload of review #${review.number} is damaged.`,
    });
  }

  /** Waits for a decision and claims it, once. A snapshot's checksum is verified first. Null if `waitMs` runs out. */
  resume(review: Review | string, options?: ClaimOptions & { waitMs?: undefined }): Promise<Continuation>;
  resume(review: Review | string, options: ClaimOptions): Promise<Continuation | null>;
  async resume(which: Review | string, options: ClaimOptions = {}): Promise<Continuation | null> {
    const review = typeof which === "string" ? await this.review(which, options.signal) : which;
    if (review.kind !== "snapshot") return claim(this.#connection, review, options);
    // Read again at the claim, since a draft may have replaced the payload during the wait.
    const facts = async () => ({ checksum: (await this.payload(await this.review(review.id))).checksum });
    return claim(this.#connection, review, { ...options, facts });
  }

  /** For a process other than the one that resumed. That one has `report` on its continuation. */
  async report(id: string, attemptId: string, outcome: Outcome): Promise<void> {
    const path = `/reviews/${encodeURIComponent(id)}/outcome`;
    await request(this.#connection, "POST", path, { body: { ...outcome, attempt_id: attemptId } });
  }

  async withdraw(id: string, reason?: string): Promise<Review> {
    const path = `/reviews/${encodeURIComponent(id)}/withdraw`;
    return (await request<Review>(this.#connection, "POST", path, { body: { reason } })).value;
  }

  /** The work that has been handed to this agent, oldest first. Each piece is claimed only when the loop gets to it. */
  async *inbox(): AsyncGenerator<Continuation> {
    for (let cursor: string | null = ""; cursor !== null; ) {
      const path: string = `/reviews?to=me&status=decided&sort=oldest&cursor=${cursor}`;
      const { value } = await request<{ items: Review[]; next_cursor: string | null }>(this.#connection, "GET", path);
      for (const review of value.items) {
        const claimed = await this.resume(review, { waitMs: 0 }).catch((error: unknown) => {
          // Another process took it, or a person took it back.
          if (hasCode(error, "already_resumed", "not_found")) return null;
          throw error;
        });
        if (claimed?.action === "continue") yield claimed;
      }
      cursor = value.next_cursor;
    }
  }

  /** Says that a task has ended. Holdshort measures how often an agent has to ask against these. */
  async reportTask(task_id: string, status: "succeeded" | "failed"): Promise<void> {
    await request(this.#connection, "POST", "/tasks", { body: { task_id, status } });
  }
}

let shared: Holdshort | undefined;

/** The client that the environment describes. It is made at first use. */
export function defaultClient(): Holdshort {
  shared ??= new Holdshort();
  return shared;
}
