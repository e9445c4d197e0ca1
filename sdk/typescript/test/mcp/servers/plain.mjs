// An MCP server that writes what the official SDK's version 2 does not: tasks of the 2025 protocol, and Python's Infinity and NaN.
import { createInterface } from "node:readline";

const time = new Date().toISOString();
const task = (taskId, status) => ({ taskId, status, ttl: null, createdAt: time, lastUpdatedAt: time });
const bounded = {
  type: "object",
  properties: { n: { type: "number", minimum: "<-Infinity>", maximum: "<Infinity>" } },
};
const methods = {
  initialize: () => ({
    protocolVersion: "2025-11-25",
    capabilities: { tools: {}, tasks: { cancel: {}, requests: { tools: { call: {} } } } },
    serverInfo: { name: "plain", version: "1.0.0" },
  }),
  "tools/list": () => ({
    tools: [
      { name: "measure", description: "Up to Infinity, or NaN", inputSchema: bounded },
      { name: "broken", inputSchema: { type: "object", properties: { n: { type: "no such type" } } } },
      { name: "too_deep", inputSchema: JSON.parse(`${'{"not":'.repeat(300)}{}${"}".repeat(300)}`) },
      { name: "job", inputSchema: { type: "object" }, execution: { taskSupport: "required" } },
    ],
  }),
  // A task's id says how it will end.
  "tools/call": ({ name, arguments: { value } }) =>
    name === "job"
      ? { task: task(value, "working") }
      : { content: [], structuredContent: { most: "<Infinity>", mean: "<NaN>" } },
  "tasks/get": ({ taskId }) => task(taskId, { fail: "failed", wait: "working" }[taskId] ?? "completed"),
  "tasks/result": ({ taskId }) => ({ content: [{ type: "text", text: taskId }], isError: taskId === "error" }),
  "tasks/cancel": ({ taskId }) => task(taskId, "cancelled"),
};

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) continue;
  console.log(JSON.stringify({ jsonrpc: "2.0", id, result: methods[method](params) }).replace(/"<(.+?)>"/g, "$1"));
}
