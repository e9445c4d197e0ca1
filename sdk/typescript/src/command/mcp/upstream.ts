import { randomUUID } from "node:crypto";
import { isRecord, stringifyExact } from "../../json.js";
import type { ToolDescription } from "../../registry.js";
import { asJson, type Message, parseLine, withUsableTools } from "./lines.js";
import type { OpenLink } from "./link.js";

export type Upstream = ReturnType<typeof startUpstream>;

/** The MCP server behind the proxy. Whatever it says that nobody here waits for goes to `relay`. */
export function startUpstream(openLink: OpenLink, relay: (line: string, message: unknown) => void) {
  const awaited = new Map<string, (reply: Message) => void>();
  let tools: Promise<Map<string, ToolDescription>> | undefined;

  const link = openLink((written) => {
    const line = asJson(written);
    const message = parseLine(line);
    if (!isRecord(message)) return relay(written, message);
    if (message.method === "notifications/tools/list_changed") forgetTools();
    const id = stringifyExact(message.id);
    const waiter = message.method === undefined && awaited.get(id);
    if (!waiter) return relay(line, message);
    awaited.delete(id);
    waiter(message);
  });

  function forgetTools(): void {
    tools = undefined;
  }

  function ask(request: Message, inputSchema?: object): Promise<Message> {
    return new Promise((resolve) => {
      awaited.set(stringifyExact(request.id), resolve);
      link.send(stringifyExact(request), inputSchema);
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
      const { result, error } = withUsableTools(await request("tools/list", { cursor }, meta));
      if (isRecord(error)) throw new Error(`The tools could not be listed. ${error.message}`);
      if (!isRecord(result) || !Array.isArray(result.tools)) throw new Error("The MCP server did not list its tools.");
      for (const { name, description, inputSchema, annotations } of result.tools as ToolDescription[])
        found.set(name, { name, description, inputSchema, annotations });
      cursor = result.nextCursor;
    } while (cursor);
    return found;
  }

  return {
    ...link,
    ask,
    request,
    tools(meta: unknown) {
      if (!tools) {
        tools = listTools(meta);
        tools.then(() => link.announcesChanges || forgetTools(), forgetTools);
      }
      return tools;
    },
    forgetTools,
  };
}
