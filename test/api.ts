import { Ajv2020 } from "ajv/dist/2020.js";
import { afterAll, beforeAll } from "vitest";
import { startWatchingHolds } from "@/lib/access/holds";
import { startWaking } from "@/lib/reviews/waiting";
import { runtime } from "@/lib/runtime";
import { api } from "@/server/api/app";
import { newAgent, newUser } from "./actors";
import { apiClient, ok } from "./client";
import { withRuntime } from "./database";

let described;

/** Closes every object in the replies, so that a field which the document lacks fails too. */
function closed(schema) {
  if (Array.isArray(schema)) return schema.map(closed);
  if (typeof schema !== "object" || schema === null) return schema;
  const copy = Object.fromEntries(Object.entries(schema).map(([key, value]) => [key, closed(value)]));
  return copy.type === "object" && copy.properties ? { additionalProperties: false, ...copy } : copy;
}

async function requireDocumented(method, pathname, response) {
  described ??= Promise.resolve(api.request("/api/v1/openapi.json"))
    .then((reply) => reply.json())
    .then((document) => {
      const ajv = new Ajv2020({ strict: false, validateFormats: false }).addSchema(closed(document), "api");
      return { document, ajv };
    });
  const { document, ajv } = await described;
  const path = pathname.replace("/api/v1", "").replace(/^\/reviews\/[^/]+/, "/reviews/{id}");
  const operation = document.paths[path]?.[method.toLowerCase()];
  if (!operation) return;
  const type = response.headers.get("content-type");
  const reply = operation.responses[response.status];
  const fault = (what) => new Error(`${method} ${path} gave ${response.status} ${type}: ${what}`);
  if (!reply?.content[type]) throw fault(`not in the OpenAPI document. ${await response.text()}`);
  if (!/[/+]json$/.test(type)) return;
  const pointer = ["paths", path, method.toLowerCase(), "responses", response.status, "content", type, "schema"];
  const validate = ajv.getSchema(
    `api#/${pointer.map((key) => encodeURIComponent(`${key}`.replaceAll("/", "~1"))).join("/")}`,
  );
  const body = await response.json();
  if (!validate(body)) throw fault(ajv.errorsText(validate.errors));
  if (response.status >= 400 && !reply.description.includes(body.code)) throw fault(`${body.code} is not documented`);
}

/** The API in this process. Every reply is held against the OpenAPI document. */
async function transport(url, init) {
  const response = await api.request(url, init);
  if (!init.signal?.aborted) await requireDocumented(init.method, new URL(url).pathname, response.clone());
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
      resumed_at = resumed_at - ${interval}::interval,
      agent_last_seen_at = agent_last_seen_at - ${interval}::interval,
      decision = jsonb_set(decision::jsonb, '{at}', to_jsonb((decision::jsonb->>'at')::timestamptz - ${interval}::interval))
    where id = ${review.id}`;
}
