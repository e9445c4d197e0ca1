import { EventEmitter } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { Logger, run, type Task, type WorkerEvents } from "graphile-worker";
import { closeJobPool, neverListen, openJobPool } from "@/db/job-pool";
import { logFailure } from "@/lib/base/log-failure";
import { repeat } from "@/lib/base/repeat";
import { runtime } from "@/lib/base/runtime";
import type { Job } from "./enqueue";
import { beatAndRescue, freeStrays, HEARTBEAT_MS } from "./rescue";

/** While PostgreSQL is starting, a worker may sleep for two minutes between tries. */
const STOP_PATIENCE_MS = 10_000;

/** Jobs that share workers. However slow one group is, it takes no worker from another. */
export interface JobGroup {
  concurrency: number;
  jobs: Job<never>[];
}

function taskOf(job: Job<never>, stopping: AbortSignal): [string, Task] {
  const task: Task = (payload) =>
    job.run(payload as never, stopping).catch((error) => {
      if (!stopping.aborted) logFailure(`the job ${job.name}`, error);
      // The message is stored with the job, and that of a failed query would quote its parameters.
      throw new Error("See the server's log.");
    });
  return [job.name, task];
}

/** Returns the function that interrupts the running jobs, leaves them for the next start, and stops. */
export async function startJobs(groups: JobGroup[]): Promise<() => Promise<void>> {
  const stop = new AbortController();
  const runnerIds: string[] = [];
  const held = new Set<{ id: string }>();
  const { databaseUrl, pooled, sockets } = runtime();
  // Each group listens on one connection. The others only fetch and release jobs.
  const pgPool = openJobPool(databaseUrl, groups.length + 2, { pooled, sockets });
  if (pooled) pgPool.on("connect", neverListen);

  const start = ({ concurrency, jobs }: JobGroup) => {
    const events = new EventEmitter() as WorkerEvents;
    events.on("pool:create", ({ workerPool }) => runnerIds.push(workerPool.id));
    events.on("job:start", ({ job }) => held.add(job));
    // The job's end is stored just after this event.
    events.on("job:complete", ({ job }) => setTimeout(() => held.delete(job), HEARTBEAT_MS).unref());
    return run({
      pgPool,
      events,
      concurrency,
      taskList: Object.fromEntries(jobs.map((job) => taskOf(job, stop.signal))),
      parsedCronItems: [],
      pollInterval: 1000,
      noHandleSignals: true,
      noPreparedStatements: true,
      logger: new Logger(() => () => {}),
    });
  };
  const runners = await Promise.all(groups.map(start));
  const stopBeating = repeat("the job runners' heartbeat", HEARTBEAT_MS, async () => {
    await beatAndRescue(runnerIds);
    await freeStrays(
      runnerIds,
      Array.from(held, (job) => job.id),
    );
  });

  return async () => {
    const stopped = Promise.allSettled(runners.map((runner) => runner.stop()));
    stop.abort();
    await Promise.race([stopped.then(() => closeJobPool(pgPool)), sleep(STOP_PATIENCE_MS, null, { ref: false })]);
    await stopBeating();
  };
}
