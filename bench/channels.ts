import { fork } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { openSql } from "@/db/sql";
import { startModelServer } from "@/test/model-server";
import { createInstall } from "@/test/server";
import { addWebhook } from "@/test/webhook";
import { checkpoint } from "./checkpoint";
import { byTurns, concurrently, timeMs } from "./measure";
import { type Figure, round } from "./report";
import { openStage } from "./stage";

const CYCLES = 2000;
/** A post, an approval and a resume. */
const EVENTS_PER_CYCLE = 3;
const BACKLOG = 5000;
/** So slow that the backlog builds up and stays. */
const SLOW_RECEIVER_MS = 500;

async function withWebhook({ delayMs = 0, env = {} } = {}) {
  const receiver = fork("bench/receiver.js", [String(delayMs)], { execArgv: [] });
  const [url] = await once(receiver, "message");
  const stage = await openStage({ install: await createInstall({ env }) });
  await addWebhook(stage.install, url);
  let sent = 0;
  async function received(): Promise<number> {
    receiver.send("count");
    return (await once(receiver, "message"))[0];
  }
  return {
    ...stage,
    receiver,
    /** Waits for the events of this many more cycles. */
    async delivered(cycles: number) {
      sent += cycles * EVENTS_PER_CYCLE;
      while ((await received()) < sent) await sleep(20);
    },
    close: () => stage.close().finally(() => receiver.disconnect()),
  };
}

function burst(count: number, work: () => Promise<unknown>): Promise<void> {
  let started = 0;
  return concurrently(32, () => started++ < count, work);
}

async function untilIdle(databaseUrl: string): Promise<void> {
  const sql = openSql(databaseUrl);
  const left = () => sql`
    select from deliveries where state in ('queued', 'retrying')
    union all select from followers where position < (select count(*) from audit) limit 1`;
  while ((await left()).length) await sleep(100);
  await sql.end();
}

async function* measureRates(): AsyncGenerator<Figure> {
  const model = await startModelServer(() => ({ write: "No summary." }));
  const env = model.env();
  const [neither, webhook, both] = [await openStage(), await withWebhook(), await withWebhook({ env })];
  const perSecond = async (work: () => Promise<unknown>) => (CYCLES / (await timeMs(work))) * 1000;
  const contenders = {
    neither: () => perSecond(() => burst(CYCLES, neither.cycle)),
    delivered: () => perSecond(() => burst(CYCLES, webhook.cycle).then(() => webhook.delivered(CYCLES))),
    accepted: () =>
      perSecond(() => burst(CYCLES, both.cycle)).finally(() => untilIdle(String(both.install.databaseUrl))),
  };
  try {
    await byTurns(contenders, (measure) => measure(), 2);
    const rates = await byTurns(contenders, (measure) => measure(), 7);
    const figure = (measure: string, rate: number, goal: number): Figure => ({
      measure,
      result: `${round(rate)}, which is ${round(rate / rates.neither)} times the ${round(rates.neither)} with no channel or model`,
      goal: `${goal} times or more`,
      met: rate >= goal * rates.neither,
    });
    yield figure("Cycles accepted a second, with a webhook and a model", rates.accepted, 0.7);
    yield figure("Cycles a second with a webhook, counted until the last event is delivered", rates.delivered, 0.33);
  } finally {
    for (const each of [neither, webhook, both, model]) await each.close();
  }
}

async function measureUrgency(): Promise<Figure> {
  const stage = await withWebhook({ delayMs: SLOW_RECEIVER_MS });
  const sql = openSql(String(stage.install.databaseUrl));
  try {
    while ((await sql`select from deliveries where state = 'queued' offset ${BACKLOG} limit 1`).length === 0)
      await burst(500, () => stage.post());
    const heard = once(stage.receiver, "message");
    const ms = await timeMs(() => stage.post({ ...checkpoint(), risk_level: "critical" }).then(() => heard));
    const measure = "From a critical review's post to its event, behind a backlog of 5,000";
    return { measure, result: `${round(ms / 1000)} s`, goal: "2 s or less", met: ms <= 2000 };
  } finally {
    await sql.end();
    await stage.close();
  }
}

export async function* measureChannels(): AsyncGenerator<Figure> {
  yield* measureRates();
  yield await measureUrgency();
}
