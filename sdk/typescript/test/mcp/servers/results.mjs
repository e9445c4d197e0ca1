// An MCP server on the official SDK, with structured results and with tasks of the 2026 protocol.
import { McpServer } from "@modelcontextprotocol/server";
import { InMemoryTaskStore, TasksExtension } from "@modelcontextprotocol/server/ext/tasks";
import { z } from "zod";

const store = new InMemoryTaskStore();
const inputSchema = z.object({ id: z.string(), value: z.string() });
const Tree = z.object({
  value: z.string(),
  get children() {
    return z.array(Tree);
  },
});
const Flat = z.object({ value: z.string() });
const shapes = {
  flat: [Flat, (value) => ({ value })],
  union: [
    z.union([Tree, z.object({ count: z.number() })]),
    (value) => ({ value, children: [{ value, children: [] }] }),
  ],
  list: [z.array(z.string()), (value) => [value]],
};

export function makeServer() {
  const tasks = new TasksExtension(store, { defaultPollIntervalMs: 10 });
  const server = new McpServer({ name: "results", version: "1.0.0" }, { extensions: [tasks] });
  for (const [name, [outputSchema, make]] of Object.entries(shapes))
    server.registerTool(name, { inputSchema, outputSchema }, ({ value }) => ({
      content: [],
      structuredContent: make(value),
    }));
  server.registerTool("job", { inputSchema }, async ({ value }, context) => {
    const task = await tasks.create(context);
    const handle = store.handle(task.taskId);
    if (value === "fail") await handle.fail({ code: 1, message: "The disk is full." });
    else if (value !== "wait")
      await handle.complete({ content: [], structuredContent: { value }, isError: value === "error" });
    return task;
  });
  return server;
}
