import { sql } from "drizzle-orm";
import type { Queryable } from "@/db/client";

/** Whether a job with this key is waiting or running. */
export async function isQueued(db: Queryable, key: string): Promise<boolean> {
  const rows = await db.execute(sql`
    select 1 from graphile_worker.jobs where key = ${key} and (attempts < max_attempts or locked_at is not null)`);
  return rows.length > 0;
}

/** For a running job to call in the transaction that stores its result: it is not run again, and its key is free. */
export async function markDone(db: Queryable, key: string): Promise<void> {
  await db.execute(sql`select 1 from graphile_worker.remove_job(${key}::text)`);
}
