import { inArray } from "drizzle-orm";
import type { Transaction } from "@/db/client";
import { reviews } from "@/db/schema";
import type { Actor } from "@/lib/base/actors";
import { refOf, SYSTEM } from "@/lib/base/system-actors";
import { endGrants } from "@/lib/grants/end";
import { movedBy, reopened, reopeningOf } from "@/lib/reviews/core/reopen";
import { rerouteReopened } from "@/lib/reviews/core/reroute";
import { applyTransition, type Transition } from "@/lib/reviews/core/transition";
import { loadReview, type StoredReview } from "@/lib/reviews/store/read-review";
import { updateReview } from "@/lib/reviews/store/write-review";

/** The next versions may have been used in the lost time, for other arguments. Nothing read then may decide now. */
const VERSION_LEAP = 1000;

/** A decision is void. A review that was pending only gets the mark, and no rule may decide it any more. */
async function mark(tx: Transaction, by: Actor, review: StoredReview, note: string): Promise<Transition> {
  const { row } = review;
  const why = { reason: "restored" as const, by: refOf(by), note, stale: [] };
  const set =
    row.status === "decided"
      ? await reopened(tx, review, why)
      : { ...(await rerouteReopened(tx, review)), reopening: reopeningOf(review, why) };
  const version = row.version + VERSION_LEAP;
  const data = { stale: [], version, restored: { was: row.status, note }, ...movedBy(set, row) };
  return { by, event: { action: "review.reopened", data }, set: { ...set, version } };
}

/**
 * Whatever was decided or pending in a backup may have been released after it, so a person has to look again.
 * The transaction is the restore's own: no agent can claim a decision in between.
 */
export async function reopenUnclaimed(tx: Transaction, by: Actor, madeAt: string) {
  const note = `This may already have run: it was restored from a backup of ${madeAt}, and what happened after that is lost.`;
  const open = await tx
    .select({ id: reviews.id, status: reviews.status })
    .from(reviews)
    .where(inArray(reviews.status, ["pending", "decided"]))
    .orderBy(reviews.number);
  for (const { id } of open) {
    const read = await loadReview(tx, SYSTEM, id);
    await applyTransition(tx, read, await mark(tx, by, read, note), (on, after, events) =>
      updateReview(on, read, after, events),
    );
  }
  // A grant may have been used up or revoked since.
  await endGrants(tx, by, undefined, "restored");
  const decided = open.filter(({ status }) => status === "decided").length;
  return { decided, pending: open.length - decided };
}
