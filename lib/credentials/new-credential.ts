import { randomBytes } from "node:crypto";
import { digest } from "@/lib/base/digest";

export const AGENT_KEY_PREFIX = "hs_agent_";
export const USER_TOKEN_PREFIX = "hs_user_";

/** A key, token or link. With 192 random bits it cannot be guessed, so a fast hash is enough to store. */
export function newCredential(prefix = ""): { credential: string; hash: string; hint: string } {
  const credential = prefix + randomBytes(24).toString("hex");
  return { credential, hash: digest(credential), hint: credential.slice(-4) };
}
