import type { Queryable } from "@/db/client";
import { Refusal } from "@/lib/errors";
import { readCircumstances } from "./circumstances";
import type { ReviewRow } from "./stored";
import type { Kind } from "./types";

type Place = Pick<ReviewRow, "agent" | "taskId" | "sessionId">;
export type Halt = Pick<ReviewRow, "id" | "number">;

/** Whether a review of this kind, posted here, has something to halt. */
export const halts = (kind: Kind, { taskId, sessionId }: Omit<Place, "agent">): boolean =>
  (kind === "incomplete_task" || kind === "tool_failure") && (taskId ?? sessionId) !== null;

export const findHalt = async (db: Queryable, { agent, taskId, sessionId }: Place): Promise<Halt | null> =>
  (await readCircumstances(db, { agent, taskId, sessionId, tool: null })).halt;

export const haltRefusal = (halt: Halt, reviewId: string): Refusal =>
  new Refusal("task_halted", `Review #${halt.number} halts this task until a person lifts the halt.`, {
    reviewId,
    haltedBy: halt.id,
  });
