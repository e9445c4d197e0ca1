import { and, eq, type SQL, sql } from "drizzle-orm";
import type { Queryable } from "@/db/client";
import { agentKeys, agents } from "@/db/schema";
import { keyIsLive } from "@/lib/credentials/agent-keys";

/** The names of the agents that have a live key. No other can collect work. */
export const REACHABLE_AGENTS: SQL = sql`(
  select ${agents.name} from ${agents} join ${agentKeys} on ${agentKeys.agentId} = ${agents.id} where ${keyIsLive})`;

const reachable = sql`${agents.name} in ${REACHABLE_AGENTS}`;

export async function listReachableAgents(db: Queryable): Promise<string[]> {
  const rows = await db.select({ name: agents.name }).from(agents).where(reachable).orderBy(agents.name);
  return rows.map(({ name }) => name);
}

export const isReachable = async (db: Queryable, name: string): Promise<boolean> =>
  (await db.$count(agents, and(eq(agents.name, name), reachable))) > 0;
