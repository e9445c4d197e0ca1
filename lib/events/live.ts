import { setTimeout as sleep } from "node:timers/promises";
import { and, eq, gt, lte } from "drizzle-orm";
import { audit, auditSeals, reviews } from "@/db/schema";
import type { UserActor } from "@/lib/base/actors";
import { authorize } from "@/lib/base/permissions";
import { runtime } from "@/lib/base/runtime";
import { reachOf } from "@/lib/credentials/holds";
import { findSignedInUser } from "@/lib/credentials/sign-ins";
import { visibleTo } from "@/lib/reviews/store/visible";
import { lastPlace } from "./cursor";
import { mayWait, untilNews } from "./waiting";

/** Well inside the time after which proxies end a silent connection. */
const HEARTBEAT_MS = 15_000;
/** The changes of a burst are told as one. */
const REST_MS = 250;

async function anyVisible(user: UserActor, after: number, end: number): Promise<boolean> {
  const rows = await runtime()
    .db.select({ id: audit.id })
    .from(auditSeals)
    .innerJoin(audit, eq(audit.id, auditSeals.auditId))
    .innerJoin(reviews, eq(reviews.id, audit.reviewId))
    .where(and(gt(auditSeals.position, after), lte(auditSeals.position, end), visibleTo(user)))
    .limit(1);
  return rows.length > 0;
}

/**
 * Tells a page when to read again: at the start, after any change to a review that its user may see, and when their role
 * or queues change. It ends with the sign-in, and holds no database connection in between.
 */
export async function* followChanges(signInId: string, signal: AbortSignal): AsyncGenerator<"changed" | "quiet"> {
  let seen = 0;
  let reach: string | undefined;
  while (mayWait(signal)) {
    const user = await findSignedInUser(signInId);
    if (!user) return;
    authorize(user, "review.read");
    const [end] = await lastPlace();
    // Only a restore takes the end back.
    const changed = reach !== reachOf(user) || end < seen || (end > seen && (await anyVisible(user, seen, end)));
    seen = end;
    reach = reachOf(user);
    yield changed ? "changed" : "quiet";
    await sleep(REST_MS);
    if (mayWait(signal)) await untilNews({ credential: signInId, caller: user }, seen, HEARTBEAT_MS, signal);
  }
}
