import { createHmac, timingSafeEqual } from "node:crypto";

const MAX_AGE_SECONDS = 300;

export interface Signed {
  timestamp: string;
  signature: string;
  body: Uint8Array;
}

export function isSignedWith(secret: string, { timestamp, signature, body }: Signed, now = Date.now()): boolean {
  if (!/^\d{1,12}$/.test(timestamp) || Math.abs(now / 1000 - Number(timestamp)) > MAX_AGE_SECONDS) return false;
  if (!/^v0=[0-9a-f]{64}$/.test(signature)) return false;
  const expected = createHmac("sha256", secret).update(`v0:${timestamp}:`).update(body).digest();
  return timingSafeEqual(expected, Buffer.from(signature.slice(3), "hex"));
}

/** Slack takes responses at `hooks.` before its API's host. */
export function isOwnSlack(apiUrl: string, responseUrl: string): boolean {
  const { origin, protocol, host } = new URL(apiUrl);
  const target = URL.parse(responseUrl)?.origin;
  return target === origin || target === `${protocol}//hooks.${host}`;
}
