import { isDeepStrictEqual } from "node:util";
import { asSchema, jsonSchema, type ModelMessage, type Tool, type ToolSet } from "ai";
import { isRecord } from "../json.js";
import type { NotRun } from "../types.js";
import { trueSchemaOf } from "./schema.js";
import { attemptStep, cannotReview, isMcpError, noticeOf, type RunOptions, runIdOf, withNotice } from "./step.js";

/** The second argument of `execute`. */
export type Execution = Parameters<NonNullable<Tool["execute"]>>[1];

/** A tool's output when there is something to tell the model. `result` is there only if the tool ran. */
export interface Noted<Output> {
  holdshort: { ran: boolean; reason?: NotRun["reason"]; message: string };
  result?: Output;
}

export type Reviewed<Tools> = {
  [Name in keyof Tools]: Tools[Name] extends Tool<infer Input, infer Output>
    ? Tool<Input, Output | Noted<Output>>
    : Tools[Name];
};

export const isNoted = (output: unknown): output is Noted<unknown> =>
  isRecord(output) && isRecord(output.holdshort) && typeof output.holdshort.message === "string";

/** Results are left out, since a replayed one says that it is replayed. */
const turnOf = (messages: ModelMessage[]) =>
  messages.flatMap(({ role, content }) => {
    const parts = typeof content === "string" ? [{ type: "text", text: content } as const] : content;
    return parts.flatMap((part) => {
      if (part.type === "tool-call") return [[part.toolCallId, part.toolName]];
      return role === "user" && part.type === "text" ? [[part.text]] : [];
    });
  });

/** A call that the SDK's own approval paused comes back parsed. The request for approval has what the model wrote. */
function writtenBeforePause({ messages, toolCallId }: Execution): object | undefined {
  const content = messages.findLast(({ role }) => role === "assistant")?.content;
  for (const part of Array.isArray(content) ? content : []) {
    if (part.type !== "tool-approval-request" || part.toolCallId !== toolCallId) continue;
    if (isRecord(part.inputSchemaInput)) return part.inputSchemaInput;
  }
  return undefined;
}

async function finalOutput(output: unknown): Promise<unknown> {
  if (typeof output !== "object" || output === null || !(Symbol.asyncIterator in output)) return output;
  let last: unknown;
  for await (last of output as AsyncIterable<unknown>);
  return last;
}

const modelOutputOf =
  (own: NonNullable<Tool["toModelOutput"]>): Tool["toModelOutput"] =>
  async (call) => {
    if (!isNoted(call.output)) return own(call);
    const { holdshort, result } = call.output;
    if (!holdshort.ran) return { type: "text", value: holdshort.message };
    const shown = await own({ ...call, output: result });
    if (shown.type === "content")
      return { ...shown, value: [{ type: "text", text: holdshort.message }, ...shown.value] };
    const type = shown.type.startsWith("error") ? "error-text" : "text";
    return { type, value: withNotice(holdshort.message, "value" in shown ? shown.value : shown) };
  };

function reviewed(name: string, tool: Tool, options: RunOptions<Execution>): Tool {
  // Version 6 does not say which of a provider's tools run here.
  const runsHere = tool.type !== "provider" || ("isProviderExecuted" in tool && tool.isProviderExecuted === false);
  if (!runsHere) throw cannotReview(name, "the model's provider may run it");
  const execute = tool.execute?.bind(tool);
  if (!execute) throw cannotReview(name, "it has no execute function");

  const schema = asSchema(tool.inputSchema);
  const trueSchema = trueSchemaOf(tool.inputSchema, () => asSchema(tool.inputSchema).jsonSchema);
  const validate = async (value: unknown) => (await schema.validate?.(value)) ?? { success: true as const, value };
  // The SDK gives `execute` the parsed input only. This leads back to what the model wrote.
  const written = new WeakMap<object, object>();

  async function asWritten(input: object, execution: Execution): Promise<object> {
    const known = written.get(input);
    if (known) return known;
    const saved = writtenBeforePause(execution);
    const parsed = saved && (await validate(saved));
    // The operator must not be shown anything but the source of what would run.
    return saved && parsed?.success && isDeepStrictEqual(parsed.value, input) ? saved : input;
  }

  async function parse(decided: object): Promise<unknown> {
    const parsed = await validate(decided);
    if (parsed.success) return parsed.value;
    throw parsed.error;
  }

  return {
    ...tool,
    inputSchema: jsonSchema(() => schema.jsonSchema, {
      async validate(value) {
        const parsed = await validate(value);
        if (parsed.success && isRecord(value) && parsed.value instanceof Object) written.set(parsed.value, value);
        return parsed;
      },
    }),
    // It would refuse a noted output in saved messages.
    outputSchema: undefined,
    toModelOutput: tool.toModelOutput && modelOutputOf(tool.toModelOutput.bind(tool)),
    async execute(input: object, execution: Execution) {
      const description = typeof tool.description === "string" ? tool.description : undefined;
      const args = await asWritten(input, execution);
      // Where only the parsed input is known, that is what was shown, and parsing it again would transform it twice.
      const isParsed = args === input && !written.has(input);
      const attempt = await attemptStep(
        {
          tool: { name, description, inputSchema: await trueSchema() },
          args,
          parse,
          hasValidator: schema.validate !== undefined,
          isParsed,
          callId: execution.toolCallId,
          runId: runIdOf(options, execution),
          turn: turnOf(execution.messages),
          messages: execution.messages,
          runtime: execution,
          signal: execution.abortSignal,
          isFailure: isMcpError,
          run: async (decided, edited) =>
            finalOutput(await execute(isParsed && !edited ? decided : await parse(decided), execution)),
        },
        options,
      );
      if (!attempt.ran) return { holdshort: { ran: false, reason: attempt.reason, message: attempt.message } };
      const message = noticeOf(attempt);
      return message ? { holdshort: { ran: true, message }, result: attempt.result } : attempt.result;
    },
  };
}

/** The same tools, each of which waits for a decision before it runs. */
export function withReview<Tools extends ToolSet>(tools: Tools, options: RunOptions<Execution>): Reviewed<Tools> {
  const entries = Object.entries(tools).map(([name, tool]) => [name, reviewed(name, tool as Tool, options)]);
  return Object.fromEntries(entries);
}
