import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import type { Readable } from "node:stream";
import { isRecord, parseExact, stringifyExact } from "../json.js";
import type { ToolDescription } from "../registry.js";

export type Message = Record<string, unknown>;

/** Splits at line feeds alone. `readline` also splits at characters that JSON strings may hold. */
export function onLines(stream: Readable, handle: (line: string) => void): void {
  let rest = "";
  stream.setEncoding("utf8").on("data", (chunk: string) => {
    const lines = chunk.split("\n");
    lines[0] = rest + lines[0];
    rest = lines.pop() ?? "";
    for (const line of lines) if (line.trim()) handle(line);
  });
}

export function parseLine(line: string): unknown {
  try {
    return parseExact(line);
  } catch {
    return undefined;
  }
}

/** The MCP server behind the proxy. Whatever it says that nobody here waits for goes to `relay` untouched. */
export function startUpstream(program: string, args: string[], relay: (line: string) => void) {
  // With the key, the server could post and resume reviews of its own.
  const { HOLDSHORT_API_KEY: _key, ...env } = process.env;
  const child = spawn(program, args, { env, stdio: ["pipe", "pipe", "inherit"] });
  const awaited = new Map<string, (reply: Message) => void>();
  let tools: Promise<Map<string, ToolDescription>> | undefined;

  // A server that has ended is noticed through `ended`.
  child.stdin.on("error", () => {});
  onLines(child.stdout, (line) => {
    const message = parseLine(line);
    if (!isRecord(message)) return relay(line);
    if (message.method === "notifications/tools/list_changed") tools = undefined;
    const id = stringifyExact(message.id);
    const waiter = message.method === undefined && awaited.get(id);
    if (!waiter) return relay(line);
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

  async function listTools(_meta: unknown): Promise<Map<string, ToolDescription>> {
    const found = new Map<string, ToolDescription>();
    let cursor: unknown;
    do {
      const { result } = await ask({
        jsonrpc: "2.0",
        id: randomUUID(),
        method: "tools/list",
        params: { cursor, _meta },
      });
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
    /** `meta` is that of the call which needs them, since under the 2026 protocol it says who is asking. */
    tools(meta: unknown) {
      tools ??= listTools(isRecord(meta) ? { ...meta, progressToken: undefined } : undefined).catch(
        (error: unknown) => {
          tools = undefined;
          throw error;
        },
      );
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
