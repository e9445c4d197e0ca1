// Jobs are kept by what they mean and not as graphile-worker's rows: its tables change with its own version, and
// running workers remember the ids in them.
import type { Client, Table } from "@/db/catalog";

/** `lane` is part of the format, and is not used. */
export const JOBS: Table = {
  table: "graphile_worker.jobs",
  columns: ["task", "payload", "lane", "run_at", "max_attempts", "key", "priority"],
};

/** Those that wait or run. One that runs will run again, as after a crash. */
export const UNFINISHED_JOBS = `(
  select task_identifier, stored.payload, queue_name, job.run_at, job.max_attempts, job.key, job.priority
  from graphile_worker.jobs job join graphile_worker._private_jobs stored using (id)
  where job.attempts < job.max_attempts order by id)`;

export async function clearJobs(client: Client): Promise<void> {
  await client`delete from graphile_worker._private_jobs`;
}

/** `copyInto` fills the table that it is given with the backup's jobs. */
export async function loadJobs(client: Client, copyInto: (table: string) => Promise<void>): Promise<void> {
  await client`
    create temporary table restored_jobs (
      task text, payload json, lane text, run_at timestamptz, max_attempts smallint, key text, priority smallint
    ) on commit drop`;
  await copyInto("restored_jobs");
  await client`
    select count(*) from graphile_worker.add_jobs(array(
      select (task, payload, null, run_at, max_attempts, key, priority, null)::graphile_worker.job_spec from restored_jobs))`;
}
