// An ordinary MCP server that knows nothing of Holdshort. It notes each refund in the file that LEDGER names.
import { appendFileSync } from "node:fs";
import { McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { z } from "zod";

serveStdio(() => {
  const server = new McpServer({ name: "sample-billing", version: "1.0.0" });
  const inputSchema = z.object({ order: z.string(), amount: z.number().max(5000) });
  server.registerTool("issue_refund", { description: "Refunds an order.", inputSchema }, ({ order, amount }) => {
    if (amount <= 0) throw new Error("There is nothing to refund.");
    if (process.env.LEDGER) appendFileSync(process.env.LEDGER, `${order} ${amount}\n`);
    return { content: [{ type: "text", text: `Refunded ${amount} on order ${order}.` }] };
  });
  return server;
});
