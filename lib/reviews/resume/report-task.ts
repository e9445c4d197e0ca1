import { ne, sql } from "drizzle-orm";
import { tasks } from "@/db/schema";
import { recordAudit } from "@/lib/audit/record";
import type { Caller } from "@/lib/base/actors";
import { parseInput } from "@/lib/base/input/parse-input";
import { authorize } from "@/lib/base/permissions";
import { runtime } from "@/lib/base/runtime";
import { taskRequest } from "@/lib/reviews/requests";

/** Records how a task ended. A task counts once: a later report replaces the status, and a repeat changes nothing. */
export async function reportTask(agent: Caller, input: unknown) {
  authorize(agent, "task.report");
  const { task_id, status } = parseInput(taskRequest, input);
  await runtime().db.transaction(async (tx) => {
    const changed = await tx
      .insert(tasks)
      .values({ agent: agent.name, taskId: task_id, status })
      .onConflictDoUpdate({
        target: [tasks.agent, tasks.taskId],
        set: { status, endedAt: sql`now()` },
        setWhere: ne(tasks.status, status),
      })
      .returning({ status: tasks.status });
    if (changed.length) await recordAudit(tx, agent, { action: "task.ended", data: { task_id, status } });
  });
  return { task_id, status };
}
