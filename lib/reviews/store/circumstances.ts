import { itemsWith, runBatched } from "@/db/batch";
import type { Queryable } from "@/db/client";
import { toStoredText } from "@/db/columns";
import { rowsOf } from "@/db/rows";
import { tools } from "@/db/schema";
import type { UserActor } from "@/lib/base/actors";
import { QUEUES_OF_USER, toUserActor } from "@/lib/credentials/user-actor";
import type { Registry } from "@/lib/tools/find";
import type { ReviewRow } from "./read-review";

export type Halt = Pick<ReviewRow, "id" | "number">;
export type ReplayKeys = Pick<ReviewRow, "idempotencyKey" | "dedupeKey">;

type Call = Pick<ReviewRow, "agent" | "tool" | "taskId" | "sessionId"> & { userIds?: string[] };

export interface Circumstances {
  registry: Registry;
  halt: Halt | null;
  /** A person has stopped the session. */
  isStopped: boolean;
  /** Those of `userIds` who are not disabled, with their roles and queues as they are now. */
  users: UserActor[];
  /** The database's clock. */
  now: Date;
  /** A number for a new review. Null unless `keys` were given and no review holds them. */
  number: number | null;
}

const toolRows = rowsOf(tools);

// Each `offset 0` keeps a look-up on its index. Without statistics, the planner may go through an agent's whole history.
const READ = `
  select clock_timestamp(),
    case when item.posting
      and not exists (select from reviews where idempotency_key = item."idempotencyKey" offset 0)
      and not exists (select from reviews where dedupe_key = item."dedupeKey" offset 0)
    then nextval('reviews_number_seq') end,
    halt.id, halt.number, exists (select from registries where agent = item.agent offset 0),
    case when item.users is not null then (
      select json_agg(json_build_object('id', id, 'name', name, 'email', email, 'role', role, 'queues',
        ${QUEUES_OF_USER}))::text
      from users where id = any (item.users) and disabled_at is null
    ) end,
    exists (select from stops where agent = item.agent and session_id = item.session offset 0),
    ${toolRows.list}, item.ordinality
  from ${itemsWith(`agent text, tool text, task text, session text, users uuid[], posting boolean, "idempotencyKey" text, "dedupeKey" text`)}
  left join lateral (select * from tools where agent = item.agent and name = item.tool and listed offset 0) as tools on true
  left join lateral (
    select id, number
    from (
      (select id, number, agent, task_id, session_id from reviews
        where halting and coalesce(task_id, session_id) = any (array[item.task, item.session]) offset 0)
      union all
      (select id, number, agent, task_id, session_id from reviews
        where item.task is null and halting and session_id = item.session offset 0)
    ) as halts
    where agent = item.agent and (task_id = item.task or (session_id = item.session and (task_id is null or item.task is null)))
    limit 1
  ) as halt on true`;

const stored = (text: string | null) => text && toStoredText(text);

/**
 * All that a post or a resume needs to know beside its review, in one round trip. A review halts its task, and its
 * session too, except for the calls that name another task than it does.
 */
export async function readCircumstances(db: Queryable, call: Call, keys?: ReplayKeys): Promise<Circumstances> {
  const item = {
    agent: stored(call.agent),
    tool: stored(call.tool),
    task: stored(call.taskId),
    session: stored(call.sessionId),
    users: call.userIds?.length ? call.userIds : undefined,
    posting: keys !== undefined,
    ...keys,
  };
  const values = (await runBatched(db, READ, item)) ?? [];
  const [now, number, haltId, haltNumber, hasRegistry, users, isStopped] = values;
  const found = toolRows.read(values, 7);
  return {
    registry: { hasRegistry: hasRegistry === true, tool: found.name === null ? null : found },
    halt: haltId === null ? null : { id: String(haltId), number: Number(haltNumber) },
    isStopped: isStopped === true,
    users: users === null ? [] : JSON.parse(String(users)).map((user: UserActor) => toUserActor(user, "api")),
    now: new Date(String(now)),
    number: number === null ? null : Number(number),
  };
}
