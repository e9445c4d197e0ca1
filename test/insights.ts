import { randomUUID } from "node:crypto";
import { runtime } from "@/lib/base/runtime";
import { ok } from "./client";

/** The ids that the list gives for these filters, which is where a figure leads. */
export async function listed(user, filters) {
  const query = new URLSearchParams(Object.entries({ ...filters, limit: 200 }).filter(([, value]) => value));
  return ok(await user.get(`/reviews?${query}`)).items.map(({ id }) => id);
}

/** Makes a review one that arrived at `at`, and was decided or expired `minutes` later. */
export async function backdate(review, at, minutes = 0) {
  const [arrived, closed] = [new Date(at), new Date(at + minutes * 60_000)].map((time) => time.toISOString());
  await runtime().db.$client`
    update reviews set created_at = ${arrived},
      decided_at = case when decided_at is not null then ${closed}::timestamptz end,
      deadline = case when status = 'expired' then ${closed}::timestamptz else deadline end
    where id = ${review.id}`;
}

export async function finish(agent, review, status) {
  const attempt_id = randomUUID();
  ok(await agent.resume(review, { attempt_id }));
  ok(await agent.act(review, "outcome", { attempt_id, status }));
}

export const endTask = async (agent, task_id, status = "succeeded") =>
  agent.send("POST", "/tasks", { task_id, status });

export const times = (count, make) => Promise.all(Array.from({ length: count }, (_, index) => make(index)));
