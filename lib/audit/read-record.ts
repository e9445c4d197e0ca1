import { eq } from "drizzle-orm";
import { audit } from "@/db/schema";
import { authorize } from "@/lib/access/permissions";
import type { UserActor } from "@/lib/access/types";
import { presentReview } from "@/lib/reviews/present";
import { loadReview } from "@/lib/reviews/stored";
import { runtime } from "@/lib/runtime";
import { presentAuditRow } from "./present";
import type { ReviewRecord } from "./types";

/** One review with its whole history. Secrets are masked. */
export async function readRecord(user: UserActor, id: string): Promise<ReviewRecord> {
  authorize(user, "audit.read");
  const { db } = runtime();
  const stored = await loadReview(db, user, id);
  const rows = await db.select().from(audit).where(eq(audit.reviewId, id)).orderBy(audit.id);
  return { review: presentReview(user, stored), history: rows.map(presentAuditRow), at: stored.now.toISOString() };
}
