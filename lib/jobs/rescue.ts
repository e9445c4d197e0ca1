import { lt, sql } from "drizzle-orm";
import { jobRunners } from "@/db/schema";
import { runtime } from "@/lib/base/runtime";

export const HEARTBEAT_MS = 3000;
const DEAD_BEFORE = sql`now() - interval '15 seconds'`;
const STRAY_BEFORE = sql`now() - interval '10 seconds'`;

/**
 * Says that these runners are alive, and frees the jobs of those that have gone silent. Left alone, graphile-worker
 * would keep the jobs of a killed process locked for four hours.
 */
export async function beatAndRescue(runnerIds: string[]): Promise<void> {
  const { db } = runtime();
  await db
    .insert(jobRunners)
    .values(runnerIds.map((id) => ({ id })))
    .onConflictDoUpdate({ target: jobRunners.id, set: { seenAt: sql`now()` } });
  await db.delete(jobRunners).where(lt(jobRunners.seenAt, DEAD_BEFORE));
  await db.execute(sql`
    select graphile_worker.force_unlock_workers(array_agg(distinct locked_by))
    from graphile_worker.jobs
    where locked_at < ${DEAD_BEFORE} and locked_by not in (select id from ${jobRunners})
    having count(*) > 0`);
}

/**
 * Frees the jobs that these runners have locked and are not running. That is what is left when the
 * database goes away as a job is fetched or finished: graphile-worker does not try again.
 */
export async function freeStrays(runnerIds: string[], heldJobIds: string[]): Promise<void> {
  const { db } = runtime();
  await db.execute(sql`
    update graphile_worker._private_jobs set locked_at = null, locked_by = null
    where locked_by = any(${`{${runnerIds.join(",")}}`}::text[]) and locked_at < ${STRAY_BEFORE}
      and id <> all(${`{${heldJobIds.join(",")}}`}::bigint[])`);
}
