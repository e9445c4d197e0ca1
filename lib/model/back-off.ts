import { setTimeout as sleep } from "node:timers/promises";
import { APICallError } from "ai";

const RETRIES = 3;
const FIRST_PAUSE_MS = 500;
const LONGEST_PAUSE_MS = 60_000;

/** OpenAI and Anthropic send these as a 429, like a rate limit, but they last until someone pays. */
const OUT_OF_QUOTA = /insufficient_quota|credit_balance_exhausted|(?:spend|usage)_limit_(?:exceeded|reached)/;

function askedPause(headers: Record<string, string> = {}): number {
  const { "retry-after-ms": ms, "retry-after": after = "" } = headers;
  if (ms) return Number(ms);
  return /^[\d.]+$/.test(after) ? Number(after) * 1000 : Date.parse(after) - Date.now();
}

/** Null if the request is not worth sending again, or if the server wants a longer rest than a review should wait. */
export function pauseAfter(error: unknown, retriesSoFar: number): number | null {
  if (!APICallError.isInstance(error) || !error.isRetryable || retriesSoFar >= RETRIES) return null;
  if (OUT_OF_QUOTA.test(error.responseBody ?? "")) return null;
  const asked = askedPause(error.responseHeaders);
  if (Number.isNaN(asked)) return FIRST_PAUSE_MS * 2 ** retriesSoFar * (1 + Math.random() / 2);
  return asked > LONGEST_PAUSE_MS ? null : Math.max(asked, 0);
}

/** Sends again after a 429, a 5xx or a lost connection. */
export async function withBackOff<Result>(send: () => Promise<Result>, signal?: AbortSignal): Promise<Result> {
  for (let retries = 0; ; retries++) {
    try {
      return await send();
    } catch (error) {
      const pause = pauseAfter(error, retries);
      if (pause === null) throw error;
      await sleep(pause, undefined, { signal });
    }
  }
}
