import { join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { onTestFinished } from "vitest";
import { serveHttp, TOKEN } from "./http-server";

export const inPackage = (path) => join(import.meta.dirname, "../..", path);
export const COMMAND = inPackage("dist/command/main.js");
export const PROTOCOLS = { 2025: {}, 2026: { versionNegotiation: { mode: { pin: "2026-07-28" } } } };

export const textOf = ({ content }) => content.map(({ text }) => text).join("\n");

/** How the proxy reaches a server that `serveHttp` started. */
export const overHttp = ({ url }) => ({
  args: ["--url", url],
  env: { HOLDSHORT_MCP_HEADERS: `Authorization: Bearer ${TOKEN}` },
});

/** How the proxy reaches one of the servers in ./servers, on "stdio" or "http". */
export async function reach(name, via, env = {}, cleanUp = onTestFinished) {
  if (via === "stdio") return { args: ["--", process.execPath, inPackage("test/mcp/servers/on-stdio.mjs"), name], env };
  const { makeServer } = await import(`./servers/${name}.mjs`);
  const remote = await serveHttp(() => makeServer(env));
  cleanUp(remote.close);
  return overHttp(remote);
}

/** The official client, with the proxy as its server. `log` gives what the proxy wrote to stderr. */
export async function connect(server, env, options = {}, cleanUp = onTestFinished) {
  const transport = new StdioClientTransport({
    command: process.execPath,
    args: [COMMAND, "mcp", ...server.args],
    env: { ...server.env, ...env },
    stderr: "pipe",
  });
  let log = "";
  transport.stderr.on("data", (chunk) => (log += chunk));
  const client = new Client({ name: "test", version: "1" }, options);
  cleanUp(() => client.close());
  await client.connect(transport);
  return { client, pid: transport.pid, log: () => log };
}
