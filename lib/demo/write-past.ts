import { eq } from "drizzle-orm";
import { agents, audit, payloads, reviews, tasks, users } from "@/db/schema";
import { refOf } from "@/lib/access/actors";
import type { Actor, AgentActor } from "@/lib/access/types";
import { actorColumns, toUserActor } from "@/lib/access/user-actor";
import { readPayload } from "@/lib/payloads/read-payload";
import { currentPolicy } from "@/lib/policy/current";
import { admit } from "@/lib/reviews/admit";
import { newReview } from "@/lib/reviews/create";
import { replayKeys } from "@/lib/reviews/replay";
import { found, later } from "@/lib/reviews/stored";
import { runtime } from "@/lib/runtime";
import { playScene } from "./play-scene";
import type { Past, Scene } from "./types";

/** A statement takes 65,535 values at most. */
const BATCH = 500;

async function inBatches<Row>(rows: Row[], write: (batch: Row[]) => Promise<unknown>): Promise<void> {
  for (let from = 0; from < rows.length; from += BATCH) await write(rows.slice(from, from + BATCH));
}

function auditRow(actor: Actor, at: Date, action: string, data: object, reviewId?: string) {
  const { type, id, name } = refOf(actor);
  return { at, action, actorType: type, actorId: id, actorName: name, reviewId, data };
}

async function arrive(scene: Scene, agent: AgentActor) {
  const original = Buffer.from(JSON.stringify(scene.payload));
  const reading = readPayload(original);
  const [admission, policy] = [await admit(agent.name, reading), await currentPolicy(runtime().db)];
  const { row, payload } = newReview(agent, agent.name, original, admission, replayKeys(reading, undefined), policy);
  const createdAt = new Date(scene.at);
  const times = { createdAt, agentLastSeenAt: createdAt, deadline: later(createdAt, row.timeoutMs) };
  return { scene, original, payload, values: { ...row, ...times } };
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
  const arrivals = await Promise.all(past.scenes.map((scene) => arrive(scene, agentOf(scene.agent))));

  await db.transaction(async (tx) => {
    const history = past.tasks.map(({ agent, taskId, status, at }) =>
      auditRow(agentOf(agent), new Date(at), "task.ended", { task_id: taskId, status }),
    );
    await inBatches(past.tasks, (batch) =>
      tx.insert(tasks).values(batch.map(({ at, ...task }) => ({ ...task, endedAt: new Date(at) }))),
    );
    await inBatches(arrivals, async (batch) => {
      const rows = await tx
        .insert(reviews)
        .values(batch.map(({ values }) => values))
        .returning();
      const lives = batch.map(async ({ scene, original, payload, values }) => {
        const row = found(rows.filter(({ id }) => id === values.id));
        const start = { row, payload, now: row.createdAt };
        const { review, steps } = await playScene(tx, scene, start, agentOf(scene.agent), people);
        const subject = { number: row.number, agent: row.agent, tool: row.tool };
        for (const { by, at, event } of steps)
          history.push(auditRow(by, at, event.action, { ...subject, ...event.data }, row.id));
        const changes = Object.entries(review.row).filter(([field, value]) => value !== row[field as keyof typeof row]);
        await tx.update(reviews).set(Object.fromEntries(changes)).where(eq(reviews.id, row.id));
        return { ...review.payload, original };
      });
      await tx.insert(payloads).values(await Promise.all(lives));
    });
    history.sort((a, b) => a.at.getTime() - b.at.getTime());
    await inBatches(history, (batch) => tx.insert(audit).values(batch));
  });
}
