// Calls a remote MCP server through the proxy. Set HOLDSHORT_URL and HOLDSHORT_API_KEY, run it, and decide in the browser.
import { once } from "node:events";
import { createServer } from "node:http";
import { Readable } from "node:stream";
import { fileURLToPath } from "node:url";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { createMcpHandler, McpServer } from "@modelcontextprotocol/server";
import { z } from "zod";

// The remote server, which here is on loopback. It wants a token, and knows nothing of Holdshort.
const billing = createMcpHandler(() => {
  const server = new McpServer({ name: "sample-billing", version: "1.0.0" });
  const inputSchema = z.object({ order: z.string(), amount: z.number().max(5000) });
  server.registerTool("issue_refund", { inputSchema, annotations: { destructiveHint: true } }, ({ order, amount }) => ({
    content: [{ type: "text", text: `Refunded ${amount} on order ${order}.` }],
  }));
  return server;
});
const http = createServer(async (request, response) => {
  const { method, headers } = request;
  if (headers.authorization !== "Bearer sample-token") return response.writeHead(401).end();
  const body = method === "POST" ? request : null;
  const reply = await billing.fetch(new Request(url, { method, headers, body, duplex: "half" }));
  Readable.from(reply.body ?? []).pipe(response.writeHead(reply.status, Object.fromEntries(reply.headers)));
}).listen(0, "127.0.0.1");
await once(http, "listening");
const url = `http://127.0.0.1:${http.address().port}/mcp`;

// The agent's side: `holdshort-agent mcp --url URL`, with the header in its environment.
const args = [fileURLToPath(new URL("../dist/command/main.js", import.meta.url)), "mcp", "--url", url];
const env = { ...process.env, HOLDSHORT_MCP_HEADERS: "Authorization: Bearer sample-token" };
const client = new Client({ name: "sample-agent", version: "1.0.0" });
await client.connect(new StdioClientTransport({ command: process.execPath, args, env }));
const { content } = await client.callTool({ name: "issue_refund", arguments: { order: "sample-2077", amount: 80 } });
console.log(content.map(({ text }) => text).join("\n"));
await client.close();
http.close();
