import { count, sql } from "drizzle-orm";
import { reviews } from "@/db/schema";
import { bound } from "@/lib/base/bounds";
import { Refusal } from "@/lib/base/errors";
import { processState, runtime } from "@/lib/base/runtime";
import type { ReviewRow } from "./read-review";

const FRESH_MS = 5000;
/** A refusal rests on a younger count. */
const FRESH_WHEN_FULL_MS = 1000;

/** The last count of every agent's pending reviews, plus what this replica has stored since. */
const counted = () => processState("pending counts", () => ({ byAgent: new Map<string, number>(), at: -Infinity }));

async function recount(now: number): Promise<void> {
  const state = counted();
  // Set first, so that the posts which arrive meanwhile neither count again nor wait.
  state.at = now;
  const rows = await runtime()
    .db.select({ agent: reviews.agent, pending: count() })
    .from(reviews)
    .where(sql`${reviews.status} = 'pending'`)
    .groupBy(reviews.agent);
  state.byAgent = new Map(rows.map(({ agent, pending }) => [agent, pending]));
}

export async function requireRoom(agent: string, now = performance.now()): Promise<void> {
  const isFull = () => (counted().byAgent.get(agent) ?? 0) >= bound("pending");
  if (now - counted().at >= (isFull() ? FRESH_WHEN_FULL_MS : FRESH_MS)) await recount(now);
  if (!isFull()) return;
  const message = `An agent may have ${bound("pending")} reviews pending. Withdraw some, or wait until they are decided.`;
  throw new Refusal("too_many_pending", message, { retryAfterSeconds: 5 });
}

export function countPosted({ agent, status }: ReviewRow): void {
  const { byAgent } = counted();
  if (status === "pending") byAgent.set(agent, (byAgent.get(agent) ?? 0) + 1);
}
