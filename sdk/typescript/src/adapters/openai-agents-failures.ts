import {
  type FunctionTool,
  getCurrentSpan,
  getCurrentTrace,
  getGlobalTraceProvider,
  invokeFunctionTool,
  type MCPServer,
  MCPServerSSE,
  MCPServerStdio,
  MCPServerStreamableHttp,
  NoopTrace,
  ToolTimeoutError,
  withTraceContext,
} from "@openai/agents";
import { isMcpError } from "./step.js";

// The SDK turns a tool's error, its time-out and an MCP error into an ordinary result. This tells them from a success.

/** The SDK gives a lone block of MCP content to the model without the `isError` of the result that it came in. */
const errorBlocks = new WeakSet<object>();
const watched = new WeakSet<object>();

/** `callTool` returns the blocks, with `isError` on their list. `callToolResult` returns the whole result. */
function watch(server: Pick<MCPServer, "callTool" | "callToolResult">): void {
  if (watched.has(server)) return;
  watched.add(server);
  for (const method of ["callTool", "callToolResult"] as const) {
    const own = server[method];
    if (!own) continue;
    async function noting(this: unknown, ...call: unknown[]) {
      const result = await Reflect.apply(own as () => unknown, this, call);
      if (isMcpError(result)) for (const block of result.content ?? result) errorBlocks.add(block);
      return result;
    }
    server[method] = noting;
  }
}

/** A tool does not reveal its server, so the results of the SDK's classes and of `own` are noted, unchanged, as they pass. */
export function watchMcpServers(own: readonly MCPServer[] = []): void {
  for (const { prototype } of [MCPServerStdio, MCPServerStreamableHttp, MCPServerSSE]) watch(prototype);
  for (const server of own) watch(server);
}

/** The SDK tells the current span of each error that it hands to an `errorFunction`, even if tracing is off. */
function withErrorListener<Result>(onError: () => void, work: () => Promise<Result>): Promise<Result> {
  const trace = getCurrentTrace() ?? new NoopTrace();
  const current =
    getCurrentSpan() ??
    getGlobalTraceProvider().createSpan({ data: { type: "custom", name: "tool", data: {} }, disabled: true });
  const span = new Proxy(current, {
    get(target, key) {
      const member: unknown = Reflect.get(target, key);
      if (typeof member !== "function") return member;
      return (...args: unknown[]) => {
        if (key === "setError") onError();
        return member.apply(target, args);
      };
    },
  });
  return withTraceContext({ trace, span }, work);
}

export async function invokeWatched<Context>(
  call: Parameters<typeof invokeFunctionTool<Context>>[0] & { tool: FunctionTool<Context> },
): Promise<{ output: unknown; failed: boolean }> {
  let wasCaught = false;
  let signal: AbortSignal | undefined;
  const invoke: FunctionTool<Context>["invoke"] = (runContext, input, details) => {
    signal = details?.signal;
    return call.tool.invoke(runContext, input, details);
  };
  const output = await withErrorListener(
    () => (wasCaught = true),
    () => invokeFunctionTool({ ...call, tool: { ...call.tool, invoke } }),
  );
  const timedOut = signal?.reason instanceof ToolTimeoutError;
  return { output, failed: wasCaught || timedOut || isMcpError(output) || errorBlocks.has(output as object) };
}
