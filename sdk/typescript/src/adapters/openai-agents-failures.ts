import {
  type FunctionTool,
  getCurrentSpan,
  getCurrentTrace,
  getGlobalTraceProvider,
  invokeFunctionTool,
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
let isWatchingMcp = false;

/** A tool does not reveal its server, so the results of the SDK's server classes are noted, unchanged, as they pass. */
export function watchMcpServers(): void {
  if (isWatchingMcp) return;
  isWatchingMcp = true;
  for (const { prototype } of [MCPServerStdio, MCPServerStreamableHttp, MCPServerSSE]) {
    const { callToolResult } = prototype;
    prototype.callToolResult = async function (this: unknown, ...call: Parameters<typeof callToolResult>) {
      const result = await callToolResult.apply(this, call);
      if (result.isError) for (const block of result.content) errorBlocks.add(block);
      return result;
    };
  }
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
