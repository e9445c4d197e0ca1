// Work that was handed to another agent has left its sender. If the receiver does not collect it, it goes to a person.
import { sql } from "drizzle-orm";
import type { Queryable } from "@/db/client";
import { isReachable, REACHABLE_AGENTS } from "@/lib/agents/reachable";
import { describeDuration } from "@/lib/base/duration";
import { refOf, SYSTEM } from "@/lib/base/system-actors";
import { later, type StoredReview } from "@/lib/reviews/store/read-review";
import { movedBy, reopened } from "./reopen";
import type { Transition } from "./transition";

export const UNCOLLECTED = sql`status = 'decided' and handed_to <> agent and (
  decided_at + least(valid_for_ms, timeout_ms) * interval '1 millisecond' <= now()
  or handed_to not in ${REACHABLE_AGENTS})`;

async function whyUncollected(db: Queryable, { row, now }: StoredReview): Promise<string | null> {
  const { status, handedTo, agent, decidedAt } = row;
  if (status !== "decided" || handedTo === null || handedTo === agent) return null;
  const waitMs = Math.min(row.validForMs, row.timeoutMs);
  if (decidedAt && now >= later(decidedAt, waitMs))
    return `${handedTo} did not collect it within ${describeDuration(waitMs)}`;
  return (await isReachable(db, handedTo)) ? null : `${handedTo} has no live key`;
}

export async function reopenIfUncollected(db: Queryable, review: StoredReview): Promise<Transition | null> {
  const note = await whyUncollected(db, review);
  if (note === null) return null;
  const set = await reopened(db, review, { reason: "uncollected", by: refOf(SYSTEM), note, stale: [] });
  const data = { stale: [], version: set.version, uncollected: note, ...movedBy(set, review.row) };
  return { by: SYSTEM, event: { action: "review.reopened", data }, set };
}
