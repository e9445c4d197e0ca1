import { and, eq, isNull, or } from "drizzle-orm";
import type { Queryable } from "@/db/client";
import { reviews } from "@/db/schema";
import { Refusal } from "@/lib/errors";
import type { ReviewRow } from "./stored";
import type { Kind } from "./types";

type Place = Pick<ReviewRow, "agent" | "taskId" | "sessionId">;
export type Halt = Pick<ReviewRow, "id" | "number">;

/** Whether a review of this kind, posted here, has something to halt. */
export const halts = (kind: Kind, { taskId, sessionId }: Omit<Place, "agent">): boolean =>
  (kind === "incomplete_task" || kind === "tool_failure") && (taskId ?? sessionId) !== null;

/** A review halts its task, or its session if it names no task. */
export async function findHalt(db: Queryable, { agent, taskId, sessionId }: Place): Promise<Halt | null> {
  const place = or(
    taskId === null ? undefined : eq(reviews.taskId, taskId),
    sessionId === null ? undefined : and(isNull(reviews.taskId), eq(reviews.sessionId, sessionId)),
  );
  if (!place) return null;
  const [halt] = await db
    .select({ id: reviews.id, number: reviews.number })
    .from(reviews)
    .where(and(reviews.halting.getSQL(), eq(reviews.agent, agent), place))
    .limit(1);
  return halt ?? null;
}

export const haltRefusal = (halt: Halt, reviewId: string): Refusal =>
  new Refusal("task_halted", `Review #${halt.number} halts this task until a person requeues or answers it.`, {
    reviewId,
    haltedBy: halt.id,
  });
