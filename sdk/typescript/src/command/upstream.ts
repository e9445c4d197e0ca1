import { spawn } from "node:child_process";
import { createHmac, randomUUID } from "node:crypto";
import { once } from "node:events";
import { isRecord, stringifyExact } from "../json.js";
import type { ToolDescription } from "../registry.js";
import { asJson, type Message, onLines, parseLine, withUsableTools } from "./lines.js";

export type Upstream = ReturnType<typeof startUpstream>;

/** The MCP server behind the proxy. Whatever it says that nobody here waits for goes to `relay`. */
export function startUpstream(program: string, args: string[], relay: (line: string, message: unknown) => void) {
  // With the key, the server could post and resume reviews of its own.
  const { HOLDSHORT_API_KEY: key = "", ...env } = process.env;
  const child = spawn(program, args, { env, stdio: ["pipe", "pipe", "inherit"] });
  const awaited = new Map<string, (reply: Message) => void>();
  let tools: Promise<Map<string, ToolDescription>> | undefined;

  // A server that has ended is noticed through `ended`.
  child.stdin.on("error", () => {});
  onLines(child.stdout, (written) => {
    const line = asJson(written);
    const message = parseLine(line);
    if (!isRecord(message)) return relay(written, message);
    if (message.method === "notifications/tools/list_changed") tools = undefined;
    const id = stringifyExact(message.id);
    const waiter = message.method === undefined && awaited.get(id);
    if (!waiter) return relay(line, message);
    awaited.delete(id);
    waiter(message);
  });

  const send = (line: string) => void child.stdin.write(`${line}\n`);

  function ask(request: Message): Promise<Message> {
    return new Promise((resolve) => {
      awaited.set(stringifyExact(request.id), resolve);
      send(stringifyExact(request));
    });
  }

  /** A request of the proxy's own. `meta` is that of the call it serves, since under the 2026 protocol it says who is asking. */
  function request(method: string, params: Message, meta: unknown): Promise<Message> {
    const _meta = isRecord(meta) ? { ...meta, progressToken: undefined } : undefined;
    return ask({ jsonrpc: "2.0", id: randomUUID(), method, params: { ...params, _meta } });
  }

  async function listTools(meta: unknown): Promise<Map<string, ToolDescription>> {
    const found = new Map<string, ToolDescription>();
    let cursor: unknown;
    do {
      const { result } = withUsableTools(await request("tools/list", { cursor }, meta));
      if (!isRecord(result) || !Array.isArray(result.tools)) throw new Error("The MCP server did not list its tools.");
      for (const { name, description, inputSchema } of result.tools as ToolDescription[])
        found.set(name, { name, description, inputSchema });
      cursor = result.nextCursor;
    } while (cursor);
    return found;
  }

  return {
    send,
    ask,
    request,
    /** Stands for the server's environment. It is keyed, so that a password in there cannot be guessed from it. */
    environmentDigest: createHmac("sha256", key)
      .update(JSON.stringify(Object.entries(env).sort()))
      .digest("hex"),
    tools(meta: unknown) {
      tools ??= listTools(meta).catch((error: unknown) => {
        tools = undefined;
        throw error;
      });
      return tools;
    },
    forgetTools() {
      tools = undefined;
    },
    stop(signal?: NodeJS.Signals) {
      child.stdin.end();
      if (signal) child.kill(signal);
      else setTimeout(() => child.kill("SIGTERM"), 2000).unref();
    },
    ended: once(child, "close").then(([code]) => (code as number | null) ?? 0),
  };
}
