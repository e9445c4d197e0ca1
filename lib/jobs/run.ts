import { EventEmitter } from "node:events";
import { Logger, run, type Task, type WorkerEvents } from "graphile-worker";
import { openJobPool } from "@/db/job-pool";
import { logFailure } from "@/lib/log-failure";
import { repeat } from "@/lib/repeat";
import { runtime } from "@/lib/runtime";
import type { Job } from "./enqueue";
import { beatAndRescue, HEARTBEAT_MS } from "./rescue";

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
  // Each group listens on one connection. The others only fetch and release jobs.
  const pgPool = openJobPool(runtime().databaseUrl, groups.length + 2);

  const start = ({ concurrency, jobs }: JobGroup) => {
    const events = new EventEmitter() as WorkerEvents;
    events.on("pool:create", ({ workerPool }) => runnerIds.push(workerPool.id));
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
  const stopBeating = repeat("the job runners' heartbeat", HEARTBEAT_MS, () => beatAndRescue(runnerIds));

  return async () => {
    const stopped = Promise.allSettled(runners.map((runner) => runner.stop()));
    stop.abort();
    await stopped;
    await stopBeating();
    await pgPool.end();
  };
}
