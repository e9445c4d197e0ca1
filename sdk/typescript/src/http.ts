import { setTimeout as sleep } from "node:timers/promises";
import { HoldshortError, messageOf } from "./errors.js";
import { isRecord, parseExact, stringifyBody } from "./json.js";
import type { Problem } from "./types.js";

export interface Connection {
  url: string;
  apiKey: string;
  retryMs: number;
}

export interface RequestOptions {
  body?: unknown;
  headers?: Record<string, string>;
  signal?: AbortSignal;
  /** How long the server may take on purpose. */
  waitMs?: number;
  retryMs?: number;
}

export interface Reply<Value> {
  status: number;
  text: string;
  value: Value;
}

const ANSWER_MS = 15_000;
const LONGEST_PAUSE_MS = 3000;

class Passing extends Error {
  constructor(
    message: string,
    readonly retryAfterMs = 0,
  ) {
    super(message);
  }
}

function readReply(response: Response, text: string): Record<string, unknown> {
  let value: unknown;
  try {
    value = parseExact(text);
  } catch {
    // A proxy's error page or sign-in form.
  }
  const { status } = response;
  if (status >= 500 || status === 429 || !isRecord(value)) {
    const code = isRecord(value) && typeof value.code === "string" ? ` (${value.code})` : "";
    const what = isRecord(value) ? `it answered ${status}${code}` : `it answered ${status}, and not in JSON`;
    throw new Passing(what, Number(response.headers.get("retry-after")) * 1000 || 0);
  }
  if (response.ok) return value;
  throw new HoldshortError({ code: "unexpected_reply", detail: `Holdshort answered ${status}.`, ...value } as Problem);
}

/** Every request of this client is safe to repeat, so a lost reply, a 429 and a 5xx are all tried again. */
export async function request<Value>(
  connection: Connection,
  method: string,
  path: string,
  { body, headers, signal, waitMs = 0, retryMs = connection.retryMs }: RequestOptions = {},
): Promise<Reply<Value>> {
  const init = {
    method,
    headers: { authorization: `Bearer ${connection.apiKey}`, "content-type": "application/json", ...headers },
    body: body === undefined ? undefined : stringifyBody(body),
    // A redirect would carry the payload somewhere else.
    redirect: "manual" as const,
  };
  let giveUpAt: number | undefined;
  for (let pauseMs = 100; ; pauseMs = Math.min(2 * pauseMs, LONGEST_PAUSE_MS)) {
    signal?.throwIfAborted();
    // AbortSignal.any would let a time-out signal be collected before it fires.
    const stop = new AbortController();
    const abort = () => stop.abort(new Error("it did not answer"));
    const timer = setTimeout(abort, waitMs + ANSWER_MS);
    signal?.addEventListener("abort", abort);
    let failure: unknown;
    try {
      const response = await fetch(`${connection.url}/api/v1${path}`, { ...init, signal: stop.signal });
      const text = await response.text();
      return { status: response.status, text, value: readReply(response, text) as Value };
    } catch (error) {
      signal?.throwIfAborted();
      if (error instanceof HoldshortError) throw error;
      failure = error instanceof Error && error.cause ? error.cause : error;
    } finally {
      clearTimeout(timer);
      signal?.removeEventListener("abort", abort);
    }
    giveUpAt ??= Date.now() + retryMs;
    const pause = Math.max(pauseMs * (0.5 + Math.random() / 2), failure instanceof Passing ? failure.retryAfterMs : 0);
    if (Date.now() + pause > giveUpAt) {
      const detail = `Holdshort could not be reached at ${connection.url}: ${messageOf(failure)}.`;
      throw new HoldshortError({ code: "unavailable", detail }, { cause: failure });
    }
    await sleep(pause, undefined, { signal }).catch(() => signal?.throwIfAborted());
  }
}
