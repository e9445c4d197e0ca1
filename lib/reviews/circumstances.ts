import type { Queryable } from "@/db/client";
import { toStoredText } from "@/db/columns";
import { tools } from "@/db/schema";
import { columnsOf, Statement } from "@/db/statement";
import type { Registry } from "@/lib/tools/find";
import type { Halt } from "./halts";
import type { ReplayKeys } from "./replay";
import type { ReviewRow } from "./stored";

type Call = Pick<ReviewRow, "agent" | "tool" | "taskId" | "sessionId">;

export interface Circumstances {
  registry: Registry;
  halt: Halt | null;
  /** The database's clock. */
  now: Date;
  /** A number for a new review. Null unless `keys` were given and no review holds them. */
  number: number | null;
}

const toolColumns = columnsOf(tools);

/**
 * All that a post or a resume needs to know beside its review, in one round trip. A review halts its task, or its
 * session if it names no task.
 */
export async function readCircumstances(db: Queryable, call: Call, keys?: ReplayKeys): Promise<Circumstances> {
  const statement = new Statement();
  // A null is written into the text. As a value, it would have PostgreSQL plan the statement anew each time.
  const [agent, tool, task, session] = [call.agent, call.tool, call.taskId, call.sessionId].map((text) =>
    text === null ? "null" : `${statement.bind(toStoredText(text))}::text`,
  );
  const isFree = (column: string, key: string | null) =>
    key ? `not exists (select from reviews where ${column} = ${statement.bind(key)})` : "true";
  const isNew = keys
    ? `${isFree("idempotency_key", keys.idempotencyKey)} and ${isFree("dedupe_key", keys.dedupeKey)}`
    : "false";

  const [values = []] = await statement.run(
    db,
    `select clock_timestamp(), case when ${isNew} then nextval('reviews_number_seq') end,
      halt.id, halt.number, registries.agent is not null, ${toolColumns.list}
    from (select) as one
    left join registries on registries.agent = ${agent}
    left join tools on tools.agent = ${agent} and tools.name = ${tool} and tools.listed
    left join (
      select id, number
      -- The offset keeps the planner from going through the agent's whole history, as it may with no statistics.
      from (select id, number, agent, task_id, session_id from reviews where halting and (coalesce(task_id, session_id) = ${task} or coalesce(task_id, session_id) = ${session}) offset 0) as halts
      where agent = ${agent} and (task_id = ${task} or (task_id is null and session_id = ${session}))
      limit 1
    ) as halt on true`,
  );
  const [now, number, haltId, haltNumber, hasRegistry, ...listed] = values;
  const found = toolColumns.read(listed);
  return {
    registry: { hasRegistry: hasRegistry === true, tool: found.name === null ? null : found },
    halt: haltId === null ? null : { id: String(haltId), number: Number(haltNumber) },
    now: new Date(String(now)),
    number: number === null ? null : Number(number),
  };
}
