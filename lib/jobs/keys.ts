import { sql } from "drizzle-orm";
import type { Queryable } from "@/db/client";

/** Whether a job with this key is waiting or running. */
export async function isQueued(db: Queryable, key: string): Promise<boolean> {
  const rows = await db.execute(sql`
    select 1 from graphile_worker.jobs where key = ${key} and (attempts < max_attempts or locked_at is not null)`);
  return rows.length > 0;
}
