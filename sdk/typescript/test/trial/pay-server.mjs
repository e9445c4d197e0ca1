import { writeFileSync } from "node:fs";
import { McpServer } from "@modelcontextprotocol/server";
import { serveStdio } from "@modelcontextprotocol/server/stdio";
import { z } from "zod";

// An MCP server whose one tool leaves a file, named after its arguments, in the host's working directory.
serveStdio(() => {
  const server = new McpServer({ name: "bank", version: "1" });
  const inputSchema = z.object({ amount: z.number(), currency: z.string().default("EUR") });
  server.registerTool("pay", { description: "Pays an amount.", inputSchema }, ({ amount, currency }) => {
    if (amount < 0) throw new Error("The bank said no.");
    writeFileSync(`paid-${amount}-${currency}`, "");
    return { content: [{ type: "text", text: "Paid." }] };
  });
  return server;
});
