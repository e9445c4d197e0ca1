// An MCP server whose one tool gives structured content, or an error for an amount of 0.
import { McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { z } from "zod";

serveStdio(() => {
  const server = new McpServer({ name: "sample", version: "1.0.0" });
  const schemas = { inputSchema: z.object({ amount: z.number() }), outputSchema: z.object({ paid: z.number() }) };
  server.registerTool("act", schemas, ({ amount }) => {
    if (amount === 0) throw new Error("Nothing to pay.");
    return { content: [{ type: "text", text: `paid ${amount}` }], structuredContent: { paid: amount } };
  });
  return server;
});
