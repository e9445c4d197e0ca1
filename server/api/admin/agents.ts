import { z } from "zod";
import { LEVELS } from "@/db/types";
import { addAgent } from "@/lib/agents/add-agent";
import { findAgent, listAgents } from "@/lib/agents/list-agents";
import { revokeKey } from "@/lib/agents/revoke-key";
import { rotateKey, rotation } from "@/lib/agents/rotate-key";
import { newAgent } from "@/lib/agents/schemas";
import type { Actor } from "@/lib/base/actors";
import { parseInput } from "@/lib/base/input/parse-input";
import { verbatim } from "@/lib/base/json/serialize";
import { readRegistry } from "@/lib/tools/read-registry";
import { setToolRisk } from "@/lib/tools/set-risk";
import { readFields } from "@/server/api/base/body";
import { type Endpoint, json } from "@/server/api/base/endpoint";
import { body, content, listOf, time, tool } from "@/server/api/base/shapes";

const key = z.object({
  id: z.uuid(),
  hint: z.string().describe("Its last four characters."),
  created_at: time,
  last_used_at: time.nullable(),
  expires_at: time.nullable(),
});
const agent = z.object({ name: z.string(), keys: z.array(key).describe("Those that work.") }).meta({ id: "Agent" });
const issued = content(z.object({ name: z.string(), key: z.string() }), "The key, which is shown only this once.");
const named = z.object({ name: z.string().describe("The agent's name.") });
const newRisk = z.strictObject({ risk: z.enum(LEVELS) });

const listedTool = z.object({
  ...tool.shape,
  declared_risk: z.enum(LEVELS).nullable(),
  unreadable: z.string().nullable(),
});
const registry = content(
  z.object({ agent: z.string(), tools: z.array(listedTool).nullable().describe("Null if it has registered none.") }),
  "The agent's registry, with secrets masked.",
);

async function wireRegistry(admin: Actor, name: string) {
  const { agent, tools } = await readRegistry(admin, (await findAgent(admin, name)).name);
  return json({ agent, tools: tools?.map((each) => ({ ...each, input_schema: verbatim(each.input_schema) })) ?? null });
}

export const agentEndpoints: Endpoint[] = [
  {
    method: "get",
    path: "/agents",
    operationId: "listAgents",
    tag: "Agents and keys",
    summary: "List the agents and their keys",
    responses: { 200: content(listOf(agent), "All agents.") },
    handle: async ({ caller }) => json({ items: await listAgents(caller) }),
  },
  {
    method: "post",
    path: "/agents",
    operationId: "addAgent",
    tag: "Agents and keys",
    summary: "Create an agent",
    request: { body: body(newAgent) },
    responses: { 201: issued },
    refusals: { 409: "conflict" },
    handle: async ({ caller, request }) =>
      json(await addAgent(caller, parseInput(newAgent, await readFields(request)).name), 201),
  },
  {
    method: "post",
    path: "/agents/{name}/keys",
    operationId: "rotateKey",
    tag: "Agents and keys",
    summary: "Give an agent a new key",
    description: "Its other keys end at once, or after `grace_hours`.",
    request: { params: named, body: body(rotation, false) },
    responses: { 201: issued },
    handle: async ({ caller, params: { name = "" }, request }) =>
      json(await rotateKey(caller, name, await readFields(request)), 201),
  },
  {
    method: "delete",
    path: "/agents/{name}/keys/{id}",
    operationId: "revokeKey",
    tag: "Agents and keys",
    summary: "Revoke a key",
    request: { params: named.extend({ id: z.uuid().describe("The key's id.") }) },
    responses: { 200: content(agent, "The agent, with the keys that are left.") },
    async handle({ caller, params: { name = "" }, id }) {
      await revokeKey(caller, { name, keyId: id });
      return json(await findAgent(caller, name));
    },
  },
  {
    method: "get",
    path: "/agents/{name}/tools",
    operationId: "listAgentTools",
    tag: "Agents and keys",
    summary: "Read an agent's tools",
    request: { params: named },
    responses: { 200: registry },
    handle: ({ caller, params: { name = "" } }) => wireRegistry(caller, name),
  },
  {
    method: "patch",
    path: "/agents/{name}/tools/{tool}",
    operationId: "setToolRisk",
    tag: "Agents and keys",
    summary: "Set a tool's risk",
    description: "It applies to future calls, and may be lower than what the agent declared.",
    request: {
      params: named.extend({ tool: z.string().describe("The tool's name, percent-encoded.") }),
      body: body(newRisk),
    },
    responses: { 200: registry },
    async handle({ caller, params: { name = "", tool = "" }, request }) {
      await setToolRisk(caller, { agent: name, tool, ...parseInput(newRisk, await readFields(request)) });
      return wireRegistry(caller, name);
    },
  },
];
