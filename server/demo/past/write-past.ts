import { agents, audit, payloads, reviews, tasks, users } from "@/db/schema";
import { auditRowOf } from "@/lib/audit/record";
import type { AgentActor, UserActor } from "@/lib/base/actors";
import { runtime } from "@/lib/base/runtime";
import { actorColumns, toUserActor } from "@/lib/credentials/user-actor";
import { readPayload } from "@/lib/payloads/read-payload";
import { currentPolicy } from "@/lib/policy/current";
import { admit } from "@/lib/reviews/post/admit";
import { circumstancesOf } from "@/lib/reviews/post/create";
import { newReview } from "@/lib/reviews/post/new-review";
import { replayKeys } from "@/lib/reviews/post/replay";
import { indexedColumns } from "@/lib/reviews/store/indexed-columns";
import { found } from "@/lib/reviews/store/read-review";
import { playScene } from "./play-scene";
import type { Past, Scene } from "./types";

/** A statement takes 65,535 values at most. */
const BATCH = 500;

async function inBatches<Row>(rows: Row[], write: (batch: Row[]) => Promise<unknown>): Promise<void> {
  for (let from = 0; from < rows.length; from += BATCH) await write(rows.slice(from, from + BATCH));
}

async function live(scene: Scene, agent: AgentActor, people: UserActor[]) {
  const { db } = runtime();
  const original = Buffer.from(JSON.stringify(scene.payload));
  const reading = readPayload(original);
  const keys = replayKeys(agent.name, reading);
  const { registry, number } = await circumstancesOf(agent.name, reading, keys);
  const [admission, policy] = [await admit(agent.name, reading, registry), await currentPolicy(db)];
  const arrival = { number: Number(number), now: new Date(scene.at) };
  const start = newReview(agent, agent.name, original, admission, keys, policy, arrival);
  const { review, history } = await playScene(db, scene, start, agent, people);
  return { row: review.row, payload: { ...review.payload, original }, history };
}

/**
 * Fills the demo's empty install with a past. The API cannot, since it goes by the clock and audit rows never change.
 * The agents and users must exist, and the scenes be oldest first.
 */
export async function writePast(past: Past): Promise<void> {
  const { db } = runtime();
  const people = (await db.select(actorColumns).from(users)).map((user) => toUserActor(user, "web"));
  const known = await db.select({ id: agents.id, name: agents.name }).from(agents);
  const agentOf = (name: string): AgentActor => ({ type: "agent", ...found(known.filter((it) => it.name === name)) });
  const lives: Awaited<ReturnType<typeof live>>[] = [];
  for (const scene of past.scenes) lives.push(await live(scene, agentOf(scene.agent), people));
  const endings = past.tasks.map(({ agent, taskId, status, at }) => ({
    ...auditRowOf(agentOf(agent), { action: "task.ended", data: { task_id: taskId, status } }),
    at: new Date(at),
  }));
  const history = [...endings, ...lives.flatMap((life) => life.history)].sort(
    (a, b) => a.at.getTime() - b.at.getTime(),
  );

  await db.transaction(async (tx) => {
    await inBatches(past.tasks, (batch) =>
      tx.insert(tasks).values(batch.map(({ at, ...task }) => ({ ...task, endedAt: new Date(at) }))),
    );
    await inBatches(lives, async (batch) => {
      await tx
        .insert(reviews)
        .overridingSystemValue()
        .values(batch.map(({ row }) => ({ ...row, ...indexedColumns(row) })));
      await tx.insert(payloads).values(batch.map(({ payload }) => payload));
    });
    await inBatches(history, (batch) => tx.insert(audit).values(batch));
  });
}
