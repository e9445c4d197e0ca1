import { z } from "zod";
import { verbatim } from "@/lib/base/json/serialize";
import { taskRequest } from "@/lib/reviews/requests";
import { reportTask } from "@/lib/reviews/resume/report-task";
import { listTools } from "@/lib/tools/list";
import { registerTools } from "@/lib/tools/register";
import type { RegisteredTool } from "@/lib/tools/types";
import { readFields, readObject } from "@/server/api/base/body";
import { type Endpoint, json } from "@/server/api/base/endpoint";
import { body, content, issue, tool } from "@/server/api/base/shapes";

const registry = content(z.object({ tools: z.array(tool) }), "The registry.");
const registered = content(
  z.object({ tools: z.array(tool), warnings: z.array(issue) }),
  "The registry, with a warning for each schema that cannot be read.",
);
const annotations = z
  .object({ destructiveHint: z.boolean(), readOnlyHint: z.boolean() })
  .partial()
  .describe("As in MCP. `destructiveHint` raises the risk to high, and `readOnlyHint` sets `read_only_hint`.");
const postedTool = z.object({ ...tool.shape, annotations }).partial();
const postedTools = body(z.object({ tools: z.array(postedTool.required({ name: true })) }));

const wireTools = ({ tools, ...rest }: { tools: RegisteredTool[] }) =>
  json({ tools: tools.map((each) => ({ ...each, input_schema: verbatim(each.input_schema) })), ...rest });

export const agentEndpoints: Endpoint[] = [
  {
    method: "put",
    path: "/tools",
    operationId: "registerTools",
    tag: "Agents",
    summary: "Replace the agent's tool registry",
    description:
      "From then on a checkpoint must name one of these tools. An agent can raise a tool's risk, never lower it.",
    request: { body: postedTools },
    responses: { 200: registered },
    handle: async ({ caller, request }) =>
      wireTools(await registerTools(caller, await readObject(request, { nonFinite: true }))),
  },
  {
    method: "post",
    path: "/tools",
    operationId: "addTools",
    tag: "Agents",
    summary: "Add tools to the agent's registry",
    description: "Each replaces the tool of its name, and the others stay as they are.",
    request: { body: postedTools },
    responses: { 200: registered },
    handle: async ({ caller, request }) =>
      wireTools(await registerTools(caller, await readObject(request, { nonFinite: true }), { keepOthers: true })),
  },
  {
    method: "get",
    path: "/tools",
    operationId: "listTools",
    tag: "Agents",
    summary: "Read the agent's tool registry",
    responses: { 200: registry },
    handle: async ({ caller }) => wireTools(await listTools(caller)),
  },
  {
    method: "post",
    path: "/tasks",
    operationId: "reportTask",
    tag: "Agents",
    summary: "Report that a task has ended",
    description: "Each `task_id` counts once, with the latest status.",
    request: { body: body(taskRequest) },
    responses: { 200: content(z.object({ task_id: z.string(), status: taskRequest.shape.status }), "As recorded.") },
    handle: async ({ caller, request }) => json(await reportTask(caller, await readFields(request))),
  },
];
