/** What agents report about themselves, apart from reviews. */
export type AgentEvent = { action: "task.ended"; data: { task_id: string; status: "succeeded" | "failed" } };
