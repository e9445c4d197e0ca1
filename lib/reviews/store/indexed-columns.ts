import type { ReviewRow } from "./read-review";

type Indexed = Pick<ReviewRow, "summaryText" | "searchedIds" | "drafting">;

/** The columns that repeat parts of a row's JSON, which SQL never reads. An id in which something was masked is left out. */
export function indexedColumns({ summary, draft, sessionId, taskId, maskedPaths }: ReviewRow): Indexed {
  const searched = (id: string | null, path: string) => (id === null || maskedPaths.includes(path) ? "" : id);
  return {
    summaryText: summary.text,
    searchedIds: `${searched(sessionId, "/payload/session_id")} ${searched(taskId, "/payload/task_id")}`,
    drafting: draft?.status === "pending",
  };
}
