import { sql } from "drizzle-orm";
import type { Queryable } from "@/db/client";

/** A kind of background work. Its payload holds ids only: the work reads the rest when it runs. */
export interface Job<Payload> {
  name: string;
  /**
   * May run more than once for one payload, as after a crash. If it throws it is tried again, with growing pauses.
   * `stopping` is aborted when the process shuts down.
   */
  run(payload: Payload, stopping: AbortSignal): Promise<void>;
}

export interface Schedule {
  /** Not before this many milliseconds from now. */
  delayMs?: number;
  /** Replaces a waiting job with the same key. */
  key?: string;
  /** Lower runs first. */
  priority?: number;
}

export interface NewJob extends Schedule {
  name: string;
  payload: object;
}

/** Pass the transaction of the change that calls for the work, so that neither is stored without the other. */
export async function enqueue(db: Queryable, jobs: NewJob[]): Promise<void> {
  if (jobs.length === 0) return;
  await db.execute(sql`
    select from graphile_worker.add_jobs(array(
      select (name, payload, null, now() + coalesce("delayMs", 0) * interval '1 millisecond', null, key, priority, null)::graphile_worker.job_spec
      from json_to_recordset(${JSON.stringify(jobs)}::text::json)
        as job (name text, payload json, "delayMs" float8, key text, priority smallint)))`);
}
