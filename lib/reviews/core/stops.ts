import { and, eq } from "drizzle-orm";
import type { Queryable } from "@/db/client";
import { stops } from "@/db/schema";
import type { Actor } from "@/lib/base/actors";
import { STOPPED_RUN } from "@/lib/base/system-actors";
import type { Stop } from "@/lib/grants/types";
import type { ReviewRow, StoredReview } from "@/lib/reviews/store/read-review";
import { decisionTransition } from "./decision-transition";
import { placesOf } from "./halts";
import type { Transition } from "./transition";

export const stopOf = (agent: string, sessionId: string) => and(eq(stops.agent, agent), eq(stops.sessionId, sessionId));

export async function findStop(db: Queryable, agent: string, sessionId: string | null): Promise<Stop | null> {
  const [stop] = sessionId === null ? [] : await db.select().from(stops).where(stopOf(agent, sessionId));
  return stop ? { by: stop.by, at: stop.at.toISOString(), note: stop.note } : null;
}

/** The stop of a session in which a call was posted again, if there is one. */
export async function findStopOfReplays(db: Queryable, row: ReviewRow): Promise<Stop | null> {
  for (const { agent, sessionId } of placesOf(row).slice(1)) {
    const stop = await findStop(db, agent, sessionId);
    if (stop) return stop;
  }
  return null;
}

/** Rejects a review with the note of whoever stopped its session. `by` is that person, at the moment of the stop itself. */
export const rejectionByStop = (review: StoredReview, stop: Stop, by: Actor = STOPPED_RUN): Transition =>
  decisionTransition(by, review, { type: "reject", note: stop.note, marks: { stopped_by: stop.by } });
