// An MCP server whose tool takes two rounds, and which says what it was given.
import { inputRequired, McpServer } from "@modelcontextprotocol/server";
import { z } from "zod";

let rounds = 0;

export function makeServer({ HOLDSHORT_API_KEY }) {
  const server = new McpServer({ name: "asking", version: "1.0.0" });
  server.registerTool("two_rounds", { inputSchema: z.object({ n: z.number() }) }, ({ n }) => {
    if (++rounds % 2) return inputRequired({ requestState: "halfway" });
    return { content: [{ type: "text", text: `n=${n} key=${HOLDSHORT_API_KEY}` }] };
  });
  return server;
}
