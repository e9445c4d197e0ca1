import type { FunctionTool, MCPServer, RunContext, Tool } from "@openai/agents";
import { prepareFunctionToolInput } from "@openai/agents-core/utils/internal";
import { isRecord, parseExact, stringifyExact } from "../json.js";
import { invokeWatched, watchMcpServers } from "./openai-agents-failures.js";
import { conversationOf, watchRuns } from "./openai-agents-history.js";
import {
  announce,
  attemptStep,
  cannotReview,
  noticeOf,
  type RunOptions,
  runIdOf,
  UnfitArguments,
  withNotice,
} from "./step.js";

export interface Options<Context> extends RunOptions<RunContext<Context>> {
  /** The tools' servers, if you implement `MCPServer` yourself. Their error results are then recorded as failures. */
  mcpServers?: readonly MCPServer[];
}

/** Keeps the hidden properties in which the SDK holds a tool's namespace and a call's settings. */
const copyWith = <Value extends object>(value: Value, changes: Partial<Value>): Value =>
  Object.create(Object.getPrototypeOf(value), {
    ...Object.getOwnPropertyDescriptors(value),
    ...Object.getOwnPropertyDescriptors(changes),
  });

const isContent = (part: unknown) => isRecord(part) && ["text", "image", "file"].includes(String(part.type));

function noted(notice: string, result: unknown): unknown {
  const parts = [result].flat();
  return parts.length > 0 && parts.every(isContent)
    ? [{ type: "text", text: notice }, ...parts]
    : withNotice(notice, result);
}

/** The SDK reads arguments with JSON.parse, which would round a long number after a person had approved it. */
const survivesParsing = (text: string) => stringifyExact(JSON.parse(text)) === text;

function argumentsOf(input: string): object | undefined {
  try {
    const args: unknown = JSON.parse(input);
    return isRecord(args) ? args : undefined;
  } catch {
    return undefined;
  }
}

/** The SDK's reading of the arguments, as the tool would get them. */
function parseFor<Context>(tool: FunctionTool<Context>, args: object): unknown {
  const text = stringifyExact(args);
  if (!survivesParsing(text)) throw new RangeError("It would round a long number.");
  const { result } = prepareFunctionToolInput(tool, text) ?? { result: { success: true, value: args } as const };
  if (result.success) return result.value;
  throw result.error;
}

/** The SDK has every schema that is not strict permit any argument, which would hide the unlisted ones from the operator. */
function inputSchemaOf<Context>({ parameters, strict }: FunctionTool<Context>): object {
  return !strict && parameters.additionalProperties === true
    ? { ...parameters, additionalProperties: undefined }
    : parameters;
}

function reviewed<Context>(tool: FunctionTool<Context>, options: RunOptions<RunContext<Context>>) {
  const { name, description } = tool;
  announce(name, options);
  return copyWith(tool, {
    // The time limit is for the tool's own work, and is applied below. It must not cover the wait for a person.
    timeoutMs: undefined,
    // The tool still checks its own output, but a notice would not fit the schema.
    outputSchema: undefined,
    async invoke(runContext, input, details) {
      const args = argumentsOf(input);
      if (!args) return `${name} did not run. Its arguments must be a JSON object.`;
      if (/\d{16}/.test(input) && !survivesParsing(stringifyExact(parseExact(input)))) {
        return `${tool.name} did not run, since it would round a long number. Send that number as a string.`;
      }
      let failed = false;
      const attempt = await attemptStep(
        {
          tool: { name, description, inputSchema: inputSchemaOf(tool) },
          args,
          parse: (given) => parseFor(tool, given),
          // A tool with a plain JSON Schema takes any JSON.
          hasValidator: prepareFunctionToolInput(tool, "0")?.result.success === false,
          callId: details?.toolCall?.callId,
          runId: runIdOf(options, runContext),
          // The count of model requests so far, which a saved RunState keeps.
          turn: runContext.usage.requests,
          messages: conversationOf(runContext),
          runtime: runContext,
          signal: details?.signal,
          isFailure: () => failed,
          async run(decided) {
            const text = stringifyExact(decided);
            const toolCall = details?.toolCall && { ...details.toolCall, arguments: text };
            const decidedDetails = details && copyWith(details, { toolCall });
            const ran = await invokeWatched({ tool, runContext, input: text, details: decidedDetails });
            failed = ran.failed;
            return ran.output;
          },
        },
        options,
      ).catch((error: unknown) => {
        // An error from here would end the whole run, and the model can go on after an edit that did not fit.
        if (!(error instanceof Error && error.cause instanceof UnfitArguments)) throw error;
        return { ran: false, message: error.message } as const;
      });
      if (!attempt.ran) return attempt.message;
      const notice = noticeOf(attempt);
      return notice ? noted(notice, attempt.result) : attempt.result;
    },
  });
}

/** The same tools, each of which waits for a decision before it runs. */
export function withReview<Context = unknown>(
  tools: readonly Tool<Context>[],
  options: Options<Context>,
): Tool<Context>[] {
  watchMcpServers(options.mcpServers);
  watchRuns();
  return tools.map((tool) => {
    if (tool.type !== "function") throw cannotReview(tool.name, "it is not a function tool");
    return reviewed(tool, options);
  });
}
