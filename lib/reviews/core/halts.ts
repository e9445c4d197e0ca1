import { and, eq, isNull, or, type SQL, sql } from "drizzle-orm";
import type { Queryable } from "@/db/client";
import { reviews } from "@/db/schema";
import { Refusal } from "@/lib/base/errors";
import { traitsOf } from "@/lib/payloads/kinds";
import type { Halt } from "@/lib/reviews/store/circumstances";
import { readCircumstances } from "@/lib/reviews/store/circumstances";
import type { ReviewRow } from "@/lib/reviews/store/read-review";
import type { Kind } from "@/lib/reviews/types";

type Place = Pick<ReviewRow, "agent" | "taskId" | "sessionId">;

/** Whether a review of this kind, posted here, has something to halt. */
export const halts = (kind: Kind, { taskId, sessionId }: Omit<Place, "agent">): boolean =>
  traitsOf({ kind }).haltsTask && (taskId ?? sessionId) !== null;

/** Where a review was posted, and then where it was replayed. A halt in any of them stops its call. */
export const placesOf = ({ agent, taskId, sessionId, asked }: ReviewRow): Place[] =>
  [{ taskId, sessionId }, ...(asked.replayedIn ?? [])].map((place) => ({ agent, ...place }));

export const findHalt = async (db: Queryable, { agent, taskId, sessionId }: Place): Promise<Halt | null> =>
  (await readCircumstances(db, { agent, taskId, sessionId, tool: null })).halt;

export async function findHaltOfReplays(db: Queryable, row: ReviewRow): Promise<Halt | null> {
  for (const place of placesOf(row).slice(1)) {
    const halt = await findHalt(db, place);
    if (halt) return halt;
  }
  return null;
}

/** Picks every review of which `findHalt` finds one. */
export function haltingPlace({ agent, taskId, sessionId }: Place): SQL | undefined {
  const ofTask = taskId === null ? sql`false` : eq(reviews.taskId, taskId);
  const ofSession =
    sessionId === null
      ? sql`false`
      : and(eq(reviews.sessionId, sessionId), taskId === null ? undefined : isNull(reviews.taskId));
  return and(sql`halting`, eq(reviews.agent, agent), or(ofTask, ofSession));
}

export const haltRefusal = (halt: Halt, reviewId: string): Refusal =>
  new Refusal("task_halted", `Review #${halt.number} halts this task until a person lifts the halt.`, {
    reviewId,
    haltedBy: halt.id,
  });
