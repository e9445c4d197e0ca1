import { setTimeout as sleep } from "node:timers/promises";
import type { Row } from "@/db/query";
import { openSql } from "@/db/sql";
import { MAX_WAIT_SECONDS } from "@/lib/base/limits";
import { until } from "@/test/server";
import { concurrently, median, memoryMb, rate, timeMs } from "./measure";
import { type Figure, round } from "./report";
import { openStage, type Posted, type Stage } from "./stage";

const WAITERS = 10_000;
const SAMPLES = 100;

/** From sending the decision until the waiting agent has its call. */
async function wakeMs(stage: Stage): Promise<number> {
  const samples: number[] = [];
  while (samples.length < SAMPLES) {
    const review = await stage.post();
    const woken = stage.resume(review, MAX_WAIT_SECONDS);
    await sleep(50);
    samples.push(await timeMs(() => Promise.all([stage.approve(review), woken])));
    if (!(await woken)) throw new Error("A decision did not wake its agent.");
  }
  return median(samples);
}

export async function measureWaiters(): Promise<Figure[]> {
  const stage = await openStage();
  const sql = openSql(String(stage.install.databaseUrl));
  const count = async (query: Promise<Row[]>) => Number((await query)[0]?.count);
  const connections = () =>
    count(sql`select count(*) from pg_stat_activity
      where datname = current_database() and backend_type = 'client backend' and pid <> pg_backend_pid()`);
  try {
    await rate(stage.cycle, 4);
    const reviews: Posted[] = [];
    let posted = 0;
    const postOne = async () => reviews.push(await stage.post());
    await concurrently(32, () => posted++ < WAITERS, postOne);
    const before = { connections: await connections(), ms: await wakeMs(stage) };

    // Each agent asks again when its wait ends, as the clients do, until the server stops.
    let failure: unknown;
    const keepWaiting = async (review: Posted) => {
      for (;;) await stage.resume(review, MAX_WAIT_SECONDS);
    };
    const since = new Date();
    for (const [index, review] of reviews.entries()) {
      keepWaiting(review).catch((error) => (failure ??= error));
      if (index % 10 === 9) await sleep(20);
    }
    const seen = () => count(sql`select count(*) from reviews where agent_last_seen_at >= ${since}`);
    await until(async () => failure || (await seen()) >= WAITERS, "every agent to wait");

    const during = { ms: await wakeMs(stage), connections: await connections() };
    // Long enough for every wait to end once and be renewed.
    await sleep((MAX_WAIT_SECONDS + 5) * 1000);
    const { peak } = memoryMb(stage.server.pid);
    if (failure) throw failure;
    return [
      {
        measure: "10,000 agents waiting: peak memory",
        result: `${round(peak)} MB`,
        goal: "Under 600 MB",
        met: peak < 600,
      },
      {
        measure: "10,000 agents waiting: database connections",
        result: `${during.connections - before.connections} more than with none waiting`,
        goal: "No more",
        met: during.connections <= before.connections,
      },
      {
        measure: "10,000 agents waiting: from a decision until its agent has the call",
        result: `${round(during.ms)} ms, which is ${round(during.ms / before.ms)} times the ${round(before.ms)} ms when idle`,
        goal: "2 times or less",
        met: during.ms <= 2 * before.ms,
      },
    ];
  } finally {
    await sql.end();
    await stage.close();
  }
}
