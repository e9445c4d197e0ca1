import { afterAll, beforeAll } from "vitest";
import { runtime } from "@/lib/base/runtime";
import { startWatchingHolds } from "@/lib/credentials/holds";
import { startWaking } from "@/lib/reviews/core/waiting";
import { api } from "@/server/api/app";
import { newAgent, newUser } from "./actors";
import { apiClient, ok } from "./client";
import { withRuntime } from "./database";
import { checkerFor } from "./openapi";

let checker;

/** The API in this process. Every reply is held against the OpenAPI document. */
async function transport(url, init) {
  const response = await api.request(url, init);
  checker ??= Promise.resolve(api.request("/api/v1/openapi.json")).then(async (reply) =>
    checkerFor(await reply.json()),
  );
  if (!init.signal?.aborted) await (await checker)(init.method, new URL(url).pathname, response.clone());
  return response;
}

export const clientFor = (credential) => apiClient("http://127.0.0.1:3000", credential, transport);

export async function agentClient() {
  const actor = await newAgent();
  return { actor, name: actor.name, ...clientFor(actor.key) };
}

export async function userClient(role) {
  const actor = await newUser(role);
  return { actor, email: actor.email, ...clientFor(actor.token) };
}

/** Gives a test file a database, waking, and clients: `agent`, `other`, `operator`, `manager` and `auditor`. */
export function withApi({ listen = true, ...options } = {}) {
  const world = {
    logged: withRuntime(options),
    /** Oldest first. */
    history: async (review) => ok(await world.auditor.get(`/audit?review_id=${review.id}&limit=200`)).items.reverse(),
    actions: async (review) => (await world.history(review)).map((row) => row.action.replace("review.", "")),
  };
  let stopWaking;
  let stopWatching;
  beforeAll(async () => {
    stopWaking = await startWaking({ listen });
    stopWatching = startWatchingHolds();
    Object.assign(world, { agent: await agentClient(), other: await agentClient() });
    for (const role of ["operator", "manager", "auditor"]) world[role] = await userClient(role);
  });
  afterAll(() => Promise.all([stopWaking?.(), stopWatching?.()]));
  return world;
}

/** Makes a review as it would be after `interval`, such as "2 hours", by moving all of its times back. */
export async function age(review, interval) {
  const sql = runtime().db.$client;
  await sql`
    update reviews set
      created_at = created_at - ${interval}::interval,
      deadline = deadline - ${interval}::interval,
      decided_at = decided_at - ${interval}::interval,
      resumed_at = resumed_at - ${interval}::interval,
      agent_last_seen_at = agent_last_seen_at - ${interval}::interval,
      approvals = (
        select coalesce(jsonb_agg(approval || jsonb_strip_nulls(jsonb_build_object('at', (approval->>'at')::timestamptz - ${interval}::interval))), '[]')
        from jsonb_array_elements(approvals::jsonb) as approval
      ),
      decision = jsonb_set(decision::jsonb, '{at}', to_jsonb((decision::jsonb->>'at')::timestamptz - ${interval}::interval))
    where id = ${review.id}`;
}
