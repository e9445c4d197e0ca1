import { eq } from "drizzle-orm";
import { audit } from "@/db/schema";
import { presentAuditRow } from "@/lib/audit/present";
import type { UserActor } from "@/lib/base/actors";
import { authorize } from "@/lib/base/permissions";
import { runtime } from "@/lib/base/runtime";
import { presentReview } from "@/lib/reviews/core/present";
import { loadReview } from "@/lib/reviews/store/read-review";
import { asHistoryReader } from "@/lib/reviews/store/visible";
import type { JsonText } from "@/lib/reviews/types";
import type { ReviewRecord } from "./types";
import { argumentVersions } from "./versions";

async function readWithHistory(user: UserActor, id: string) {
  authorize(user, "audit.read");
  const { db } = runtime();
  const stored = await loadReview(db, asHistoryReader(user), id);
  const history = (await db.select().from(audit).where(eq(audit.reviewId, id)).orderBy(audit.id)).map(presentAuditRow);
  return { stored, history, versions: argumentVersions(stored, history) };
}

/** One review with its whole history. Secrets are masked. */
export async function readRecord(user: UserActor, id: string): Promise<ReviewRecord> {
  const { stored, history, versions } = await readWithHistory(user, id);
  return { review: presentReview(user, stored), history, versions, at: stored.now.toISOString() };
}

/** The masked arguments that a decision names by their digest, or null if they are no longer kept. */
export const readSeenArguments = async (user: UserActor, id: string, digest: string): Promise<JsonText | null> =>
  (await readWithHistory(user, id)).versions.get(digest) ?? null;
