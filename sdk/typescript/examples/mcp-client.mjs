// Calls the sample MCP server through the proxy. Set HOLDSHORT_URL and HOLDSHORT_API_KEY, run it, and decide in the browser.
import { fileURLToPath } from "node:url";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

const path = (file) => fileURLToPath(new URL(file, import.meta.url));
const args = [path("../dist/command/main.js"), "mcp", "--", process.execPath, path("mcp-server.mjs")];

const client = new Client({ name: "sample-agent", version: "1.0.0" });
await client.connect(new StdioClientTransport({ command: process.execPath, args, env: process.env }));
const { content } = await client.callTool({ name: "issue_refund", arguments: { order: "sample-1042", amount: 80 } });
console.log(content.map(({ text }) => text).join("\n"));
await client.close();
