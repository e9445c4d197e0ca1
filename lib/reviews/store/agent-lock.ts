import { sql } from "drizzle-orm";
import type { Transaction } from "@/db/client";
import { processState, runtime } from "@/lib/base/runtime";

/** Sets these locks apart from the product's others. */
const AGENT_LOCKS = 1701;

/** Until the transaction ends, nothing else counts against this agent's limits, gives it a grant or stops its sessions. */
export async function lockAgent(tx: Transaction, agent: string): Promise<Date> {
  await tx.execute(sql`select pg_advisory_xact_lock(${sql.raw(String(AGENT_LOCKS))}, hashtext(${agent}))`);
  const [[now] = []] = await tx.$client.arrays("select clock_timestamp()");
  return new Date(String(now));
}

/** Runs `work` under that lock, with the database's clock. Its requests wait in this process, so one agent holds one connection. */
export function underAgentLock<Result>(
  agent: string,
  work: (tx: Transaction, now: Date) => Promise<Result>,
): Promise<Result> {
  const turns = processState("turns of agents", () => new Map<string, Promise<unknown>>());
  const run = () => runtime().db.transaction(async (tx) => work(tx, await lockAgent(tx, agent)));
  const result = (turns.get(agent) ?? Promise.resolve()).then(run);
  turns.set(
    agent,
    result.catch(() => undefined),
  );
  return result;
}
