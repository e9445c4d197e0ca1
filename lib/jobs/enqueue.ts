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
  /** Jobs of one lane run one at a time, across all replicas. */
  lane?: string;
  /** Replaces a waiting job with the same key. */
  key?: string;
  /** Lower runs first. */
  priority?: number;
}

/** Pass the transaction of the change that calls for the work, so that neither is stored without the other. */
export async function enqueue(db: Queryable, name: string, payload: object, schedule: Schedule = {}): Promise<void> {
  const { delayMs = 0, lane = null, key = null, priority = 0 } = schedule;
  await db.execute(sql`
    select graphile_worker.add_job(
      ${name}::text,
      ${JSON.stringify(payload)}::text::json,
      queue_name => ${lane}::text,
      run_at => now() + ${delayMs}::float8 * interval '1 millisecond',
      job_key => ${key}::text,
      priority => ${priority}::int
    )`);
}
