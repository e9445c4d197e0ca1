// A challenge carries its own proof, so any replica can check it and asking for one stores nothing.
import { createHmac, randomBytes, timingSafeEqual } from "node:crypto";
import { countAttempt } from "@/lib/accounts/throttle";
import { digest } from "@/lib/base/digest";
import { runtime } from "@/lib/base/runtime";

/** Shorter than the window of `countAttempt`, which is what remembers that a challenge was used. */
export const CHALLENGE_MS = 5 * 60_000;
const TIME_BYTES = 6;
const HEAD_BYTES = TIME_BYTES + 16;

/** What the passkey is asked to sign for. Its answer is good for nothing else. */
export type Purpose = [what: "sign in" | "add" | "vouch" | "remove" | "decide", ...details: string[]];

const proofOf = (head: Buffer, purpose: Purpose): Buffer =>
  createHmac("sha256", runtime().secret)
    .update("passkey challenge")
    .update(head)
    .update(JSON.stringify(purpose))
    .digest();

export function newChallenge(purpose: Purpose): Uint8Array<ArrayBuffer> {
  const head = randomBytes(HEAD_BYTES);
  head.writeUIntBE(Date.now() + CHALLENGE_MS, 0, TIME_BYTES);
  return new Uint8Array(Buffer.concat([head, proofOf(head, purpose)]));
}

/** Whether this install made the challenge for this purpose, recently, and nobody has used it. It is used up by this. */
export async function spendChallenge(challenge: string, purpose: Purpose): Promise<boolean> {
  const bytes = Buffer.from(challenge, "base64url");
  const [head, proof] = [bytes.subarray(0, HEAD_BYTES), bytes.subarray(HEAD_BYTES)];
  const expected = proofOf(head, purpose);
  if (proof.length !== expected.length || !timingSafeEqual(proof, expected)) return false;
  if (head.readUIntBE(0, TIME_BYTES) < Date.now()) return false;
  return (await countAttempt(`challenge ${digest(head)}`)).attempts === 1;
}
