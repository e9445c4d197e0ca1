import { Agent as HttpAgent, request as httpRequest, type IncomingMessage } from "node:http";
import { Agent as HttpsAgent, request as httpsRequest } from "node:https";
import type { LookupFunction } from "node:net";
import { truncate } from "@/lib/base/text";
import { REFUSED_ADDRESS, resolveHost, urlFault } from "./address";
import type { Result } from "./driver";

const TIME_LIMIT_MS = 15_000;
const MAX_REPLY_BYTES = 256 * 1024;

export interface Posting {
  /** Sent as UTF-8, and as JSON unless `headers` says otherwise. */
  body: string;
  headers?: Record<string, string>;
  signal?: AbortSignal;
  timeLimitMs?: number;
}

export type Reply =
  | { answered: true; status: number; body: string; retryAfterMs: number | null }
  /** `refused` means that the address is not allowed, so that a retry would not help. */
  | { answered: false; error: string; refused: boolean };

const CAUSES: Record<string, string> = {
  ECONNREFUSED: "refused the connection",
  ECONNRESET: "closed the connection without an answer",
  ENOTFOUND: "is not known to DNS",
  EAI_AGAIN: "could not be looked up in DNS",
};

/** Reads either form of the header: seconds, or a date. */
export function readRetryAfter(header: string | undefined, now = Date.now()): number | null {
  if (!header) return null;
  const ms = /^[\d.]+$/.test(header) ? Number(header) * 1000 : Date.parse(header) - now;
  return Number.isNaN(ms) ? null : Math.max(0, ms);
}

const guardedLookup: LookupFunction = (host, options, done) => {
  resolveHost(host, options).then(
    (answers) => (options.all ? done(null, answers) : done(null, answers[0]?.address ?? "", answers[0]?.family)),
    (error) => done(error, []),
  );
};

// Pools of their own, since a connection in Node's shared one may have been opened without the check. An idle
// connection is closed soon, so that a receiver does not close it first, just as it is used again.
const POOL = { keepAlive: true, timeout: 1000, lookup: guardedLookup };
const [httpAgent, httpsAgent] = [new HttpAgent(POOL), new HttpsAgent(POOL)];

/** The status is the answer, so a body that is too long or is cut off is kept as far as it came. */
async function readBody(response: IncomingMessage): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of response) {
      chunks.push(chunk);
      size += chunk.length;
      if (size >= MAX_REPLY_BYTES) break;
    }
  } catch {}
  return Buffer.concat(chunks).subarray(0, MAX_REPLY_BYTES).toString();
}

/** Follows no redirect and never throws. An error names the host, and never the path or query, which may be secret. */
export async function post(address: string, posting: Posting): Promise<Reply> {
  const { body, headers, signal, timeLimitMs = TIME_LIMIT_MS } = posting;
  const fault = urlFault(address);
  if (fault) return { answered: false, error: `${fault}.`, refused: true };
  const url = new URL(address);
  const timeLimit = AbortSignal.timeout(timeLimitMs);
  try {
    const response = await new Promise<IncomingMessage>((resolve, reject) => {
      const options = {
        method: "POST",
        headers: { "content-type": "application/json", "user-agent": "Holdshort", ...headers },
        signal: signal ? AbortSignal.any([signal, timeLimit]) : timeLimit,
        agent: url.protocol === "https:" ? httpsAgent : httpAgent,
      };
      (url.protocol === "https:" ? httpsRequest : httpRequest)(url, options, resolve).on("error", reject).end(body);
    });
    const retryAfterMs = readRetryAfter(response.headers["retry-after"]);
    return { answered: true, status: response.statusCode ?? 0, body: await readBody(response), retryAfterMs };
  } catch (error) {
    const { code = "unknown error", message } = error as NodeJS.ErrnoException;
    if (code === REFUSED_ADDRESS) return { answered: false, error: message, refused: true };
    const cause = timeLimit.aborted ? `did not answer within ${timeLimitMs / 1000} s` : CAUSES[code];
    return { answered: false, error: `${url.host} ${cause ?? `could not be reached (${code})`}.`, refused: false };
  }
}

export function describeReply(reply: Reply): string {
  if (!reply.answered) return reply.error;
  if (reply.status >= 300 && reply.status < 400) return `HTTP ${reply.status}: redirects are not followed.`;
  // Cut only after a good deal, so that a secret which the reply repeats is still whole when it is taken out.
  const said = truncate(reply.body, 8000).trim();
  return said ? `HTTP ${reply.status}: ${said}` : `HTTP ${reply.status}`;
}

/** The usual reading: 2xx is delivered; 408, 429, 5xx and no answer are tried again; all else has failed for good. */
export function resultOf(reply: Reply): Result {
  const error = describeReply(reply);
  if (!reply.answered) return { status: reply.refused ? "failed" : "retry", error };
  const { status, retryAfterMs } = reply;
  if (status >= 200 && status < 300) return { status: "delivered" };
  if (status === 408 || status === 429 || status >= 500) return { status: "retry", error, afterMs: retryAfterMs };
  return { status: "failed", error };
}
