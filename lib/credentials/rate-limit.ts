import { Refusal } from "@/lib/base/errors";
import { processState, runtime } from "@/lib/base/runtime";

interface Bucket {
  requests: number;
  at: number;
}

/** A token bucket that holds one second's worth. Call it only for a credential that exists, which bounds the map. */
export function spendRequest(credentialId: string, now = performance.now()): void {
  const { rateLimit } = runtime();
  const buckets = processState("rate limits", () => new Map<string, Bucket>());
  const bucket = buckets.get(credentialId) ?? { requests: rateLimit, at: now };
  const requests = Math.min(rateLimit, bucket.requests + ((now - bucket.at) / 1000) * rateLimit);
  if (requests < 1) {
    throw new Refusal("rate_limited", `This credential may make ${rateLimit} requests a second.`, {
      retryAfterSeconds: Math.ceil((1 - requests) / rateLimit),
    });
  }
  buckets.set(credentialId, { requests: requests - 1, at: now });
}
