import { type FunctionTool, invokeFunctionTool, type RunContext, type Tool } from "@openai/agents";
import { isRecord, parseExact, stringifyExact } from "../json.js";
import { attemptStep, cannotReview, noticeOf, type RunOptions, runIdOf, withNotice } from "./step.js";

/** The SDK catches a tool's error, and by default returns text that begins like this. */
const CAUGHT_ERROR = "An error occurred while running the tool.";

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

function reviewed<Context>(tool: FunctionTool<Context>, options: RunOptions<RunContext<Context>>) {
  const { name, description, parameters } = tool;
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
      const attempt = await attemptStep(
        {
          tool: { name, description, inputSchema: parameters },
          args,
          callId: details?.toolCall?.callId,
          runId: runIdOf(options, runContext),
          // The count of model requests so far, which a saved RunState keeps.
          turn: runContext.usage.requests,
          runtime: runContext,
          signal: details?.signal,
          isFailure: (result) => typeof result === "string" && result.startsWith(CAUGHT_ERROR),
          async run(decided, isEdited) {
            if (!isEdited) return invokeFunctionTool({ tool, runContext, input, details });
            const edited = stringifyExact(decided);
            if (!survivesParsing(edited))
              return `${CAUGHT_ERROR} It did not start, since it would round a long number.`;
            const toolCall = details?.toolCall && { ...details.toolCall, arguments: edited };
            const editedDetails = details && copyWith(details, { toolCall });
            return invokeFunctionTool({ tool, runContext, input: edited, details: editedDetails });
          },
        },
        options,
      );
      if (!attempt.ran) return attempt.message;
      const notice = noticeOf(attempt);
      return notice ? noted(notice, attempt.result) : attempt.result;
    },
  });
}

/** The same tools, each of which waits for a decision before it runs. */
export function withReview<Context = unknown>(
  tools: readonly Tool<Context>[],
  options: RunOptions<RunContext<Context>>,
): Tool<Context>[] {
  return tools.map((tool) => {
    if (tool.type !== "function") throw cannotReview(tool.name, "it is not a function tool");
    return reviewed(tool, options);
  });
}
