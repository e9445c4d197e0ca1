import { createHmac, timingSafeEqual } from "node:crypto";
import { firstInstallSecret } from "@/lib/base/keyring/install-secrets";
import type { ReviewRow } from "@/lib/reviews/store/read-review";

/** Binds a resume to one review, one agent and the bytes that were posted. A rotation does not change it. */
export const resumeToken = (row: Pick<ReviewRow, "id" | "originalDigest">, agent: string): string =>
  createHmac("sha256", firstInstallSecret())
    .update(JSON.stringify(["resume", row.id, agent, row.originalDigest]))
    .digest("base64url");

export function isResumeToken(token: string, row: ReviewRow, agent: string): boolean {
  const [given, expected] = [Buffer.from(token), Buffer.from(resumeToken(row, agent))];
  return given.length === expected.length && timingSafeEqual(given, expected);
}
