import { and, eq, isNull, or, sql } from "drizzle-orm";
import type { Queryable } from "@/db/client";
import { toStoredText } from "@/db/columns";
import { reviews } from "@/db/schema";
import { prepared } from "@/db/statement";
import { Refusal } from "@/lib/errors";
import type { ReviewRow } from "./stored";
import type { Kind } from "./types";

type Place = Pick<ReviewRow, "agent" | "taskId" | "sessionId">;
export type Halt = Pick<ReviewRow, "id" | "number">;

/** Whether a review of this kind, posted here, has something to halt. */
export const halts = (kind: Kind, { taskId, sessionId }: Omit<Place, "agent">): boolean =>
  (kind === "incomplete_task" || kind === "tool_failure") && (taskId ?? sessionId) !== null;

const selectHalt = prepared((db) => {
  const inTask = eq(reviews.taskId, sql.placeholder("task"));
  const inSession = and(isNull(reviews.taskId), eq(reviews.sessionId, sql.placeholder("session")));
  return db
    .select({ id: reviews.id, number: reviews.number })
    .from(reviews)
    .where(and(reviews.halting.getSQL(), eq(reviews.agent, sql.placeholder("agent")), or(inTask, inSession)));
});

/** A review halts its task, or its session if it names no task. */
export async function findHalt(db: Queryable, { agent, taskId, sessionId }: Place): Promise<Halt | null> {
  if (taskId === null && sessionId === null) return null;
  const [task, session] = [taskId, sessionId].map((id) => id && toStoredText(id));
  return (await selectHalt(db, { agent, task, session }))[0] ?? null;
}

export const haltRefusal = (halt: Halt, reviewId: string): Refusal =>
  new Refusal("task_halted", `Review #${halt.number} halts this task until a person requeues or answers it.`, {
    reviewId,
    haltedBy: halt.id,
  });
