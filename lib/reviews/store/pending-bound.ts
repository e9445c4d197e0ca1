import { count } from "drizzle-orm";
import { LRUCache } from "lru-cache";
import { PENDING, reviews } from "@/db/schema";
import { bound } from "@/lib/base/bounds";
import { Refusal } from "@/lib/base/errors";
import { processState, runtime } from "@/lib/base/runtime";
import type { ReviewRow } from "./read-review";

const FRESH_MS = 5000;
/** A refusal rests on a younger count. */
const FRESH_WHEN_FULL_MS = 1000;

async function countPending(): Promise<Map<string, number>> {
  const rows = await runtime()
    .db.select({ agent: reviews.agent, pending: count() })
    .from(reviews)
    .where(PENDING)
    .groupBy(reviews.agent);
  return new Map(rows.map(({ agent, pending }) => [agent, pending]));
}

/** Its one entry is the last count of every agent's pending reviews, plus what this replica has stored since. */
const counts = () =>
  processState(
    "pending counts",
    // Posts go on with the old count while the new one is made.
    () =>
      new LRUCache({ max: 1, ttl: FRESH_MS, allowStale: true, noDeleteOnStaleGet: true, fetchMethod: countPending }),
  );

export async function requireRoom(agent: string): Promise<void> {
  const isFull = async (options = {}) => ((await counts().fetch("all", options))?.get(agent) ?? 0) >= bound("pending");
  if (!(await isFull())) return;
  const isOld = counts().getRemainingTTL("all") < FRESH_MS - FRESH_WHEN_FULL_MS;
  if (isOld && !(await isFull({ forceRefresh: true, allowStale: false }))) return;
  const message = `An agent may have ${bound("pending")} reviews pending. Withdraw some, or wait until they are decided.`;
  throw new Refusal("too_many_pending", message, { retryAfterSeconds: 5 });
}

export function countPosted({ agent, status }: ReviewRow): void {
  const byAgent = counts().peek("all");
  if (status === "pending") byAgent?.set(agent, (byAgent.get(agent) ?? 0) + 1);
}
