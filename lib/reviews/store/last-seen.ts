import { eq } from "drizzle-orm";
import { reviews } from "@/db/schema";
import type { Caller } from "@/lib/base/actors";
import { runtime } from "@/lib/base/runtime";
import { later, type StoredReview } from "./read-review";

/** Keeps an agent that polls quickly from writing on every request. */
const PRECISION_MS = 1000;

/** Lets an operator see whether anyone is still waiting. This is a sign of life and no change, so it is not audited. */
export async function noteAgentSeen(caller: Caller, review: StoredReview): Promise<StoredReview> {
  const { row, now } = review;
  const isFresh = row.agentLastSeenAt && now < later(row.agentLastSeenAt, PRECISION_MS);
  if (caller.type !== "agent" || row.status !== "pending" || isFresh) return review;
  await runtime().db.update(reviews).set({ agentLastSeenAt: now }).where(eq(reviews.id, row.id));
  return { ...review, row: { ...row, agentLastSeenAt: now } };
}
