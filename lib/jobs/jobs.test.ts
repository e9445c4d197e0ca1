import { once } from "node:events";
import { expect, onTestFinished, test, vi } from "vitest";
import { runtime } from "@/lib/base/runtime";
import { withRuntime } from "@/test/database";
import { enqueue } from "./enqueue";
import { beatAndRescue, freeStrays } from "./rescue";
import { startJobs } from "./run";

withRuntime();

const waiting = (name) => runtime().db.$client`select * from graphile_worker.jobs where task_identifier = ${name}`;
const until = (probe) => vi.waitUntil(probe, { timeout: 30_000 });

function recording(name) {
  const ran = [];
  return { name, ran, run: async (payload) => void ran.push(payload) };
}

test("a job runs only if its transaction commits", async () => {
  const job = recording("committed");
  onTestFinished(await startJobs([{ concurrency: 1, jobs: [job] }]));
  const { db } = runtime();
  await db
    .transaction((tx) =>
      enqueue(tx, [{ name: job.name, payload: { n: 1 } }]).then(() => Promise.reject(new Error("Undone."))),
    )
    .catch(() => {});
  await db.transaction((tx) => enqueue(tx, [{ name: job.name, payload: { n: 2 } }]));
  await until(() => job.ran.length);
  expect(job.ran).toEqual([{ n: 2 }]);
});

test("a group that hangs holds up no other, and its job outlives a shutdown", async () => {
  let started = false;
  const hanging = {
    name: "hanging",
    async run(_, stopping) {
      started = true;
      await once(stopping, "abort");
      stopping.throwIfAborted();
    },
  };
  const quick = recording("quick");
  const stop = await startJobs([hanging, quick].map((job) => ({ concurrency: 1, jobs: [job] })));
  await enqueue(runtime().db, [{ name: hanging.name, payload: {} }]);
  await until(() => started);
  await enqueue(runtime().db, [{ name: quick.name, payload: {} }]);
  await until(() => quick.ran.length);
  await stop();
  expect(await waiting(hanging.name)).toMatchObject([{ locked_by: null }]);
});

test("the jobs of a runner that has gone silent are freed, and those of a live one are not", async () => {
  const { db } = runtime();
  for (const runner of ["dead", "alive"]) {
    await enqueue(db, [{ name: "held", payload: {}, key: runner }]);
    await db.$client`
      update graphile_worker._private_jobs set locked_by = ${runner}, locked_at = now() - interval '1 minute'
      where key = ${runner}`;
  }
  await db.$client`insert into job_runners values ('dead', now() - interval '1 minute')`;
  await beatAndRescue(["alive"]);
  const locks = (await waiting("held")).map((job) => [job.key, job.locked_by]);
  expect(Object.fromEntries(locks)).toEqual({ dead: null, alive: "alive" });
});

test("a runner frees the job that it has locked and is not running, and no other", async () => {
  const sql = runtime().db.$client;
  for (const key of ["stray", "running", "elsewhere"]) {
    await enqueue(runtime().db, [{ name: "locked", payload: {}, key }]);
    await sql`
      update graphile_worker._private_jobs
      set locked_by = ${key === "elsewhere" ? "other" : "this"}, locked_at = now() - interval '1 minute' where key = ${key}`;
  }
  const running = (await waiting("locked")).find(({ key }) => key === "running");
  await freeStrays(["this"], [running.id]);
  expect((await waiting("locked")).filter((job) => !job.locked_by)).toMatchObject([{ key: "stray" }]);
});
