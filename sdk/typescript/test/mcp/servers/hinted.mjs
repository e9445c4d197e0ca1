import { McpServer } from "@modelcontextprotocol/server";

export function makeServer() {
  const server = new McpServer({ name: "files", version: "1.0.0" });
  const done = () => ({ content: [{ type: "text", text: "Done." }] });
  server.registerTool("look", { annotations: { readOnlyHint: true } }, done);
  server.registerTool("wipe", { annotations: { destructiveHint: true } }, done);
  return server;
}
