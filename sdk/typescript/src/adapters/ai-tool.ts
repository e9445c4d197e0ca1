import { isDeepStrictEqual } from "node:util";
import { asSchema, jsonSchema, type ModelMessage, type Tool } from "ai";
import { isRecord } from "../json.js";
import { withoutMarks } from "./ai-chat.js";
import { identicalWaitingCall, placeOf } from "./ai-identity.js";
import { finalOutput, modelOutputOf, outputOf, waitingOutput } from "./ai-output.js";
import { trueSchemaOf } from "./schema.js";
import { announce, attemptStep, cannotReview, isMcpError, type RunOptions, resumeStep, runIdOf } from "./step.js";
import { shownResult } from "./transcript.js";

/** The second argument of `execute`. */
export type Execution = Parameters<NonNullable<Tool["execute"]>>[1];

export interface Options extends RunOptions<Execution> {
  /** Tells the model that a call is pending, in place of waiting. `webhookHandler` continues the chat. */
  suspend?: boolean;
}

type Resumer = (reviewId: string, execution: Execution) => Promise<unknown>;

/** By the tool's `execute`, which a copy of the tool shares. */
const resumers = new WeakMap<object, Resumer>();

/** What gives the output of a suspended call. Only a tool from `withReview` has one. */
export const resumerOf = ({ execute }: { execute?: object }) => execute && resumers.get(execute);

const conversationOf = (messages: ModelMessage[]) =>
  withoutMarks(messages).map((message) => {
    if (message.role !== "tool") return message;
    const content = message.content.map((part) =>
      part.type === "tool-result" ? { ...part, output: shownResult(part.toolName, part.output) } : part,
    );
    return { ...message, content };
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

export function reviewed(name: string, tool: Tool, options: Options): Tool {
  // Version 6 does not say which of a provider's tools run here.
  const runsHere = tool.type !== "provider" || ("isProviderExecuted" in tool && tool.isProviderExecuted === false);
  if (!runsHere) throw cannotReview(name, "the model's provider may run it");
  const execute = tool.execute?.bind(tool);
  if (!execute) throw cannotReview(name, "it has no execute function");
  announce(name, options);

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

  const { suspend } = options;
  const description = typeof tool.description === "string" ? tool.description : undefined;
  const stepOf = async (execution: Execution, isParsed: boolean) => ({
    tool: { name, description, inputSchema: await trueSchema() },
    parse,
    runtime: execution,
    isFailure: isMcpError,
    run: async (decided: object, edited: boolean) =>
      finalOutput(await execute(isParsed && !edited ? decided : await parse(decided), execution)),
  });

  async function executeReviewed(input: object, execution: Execution): Promise<unknown> {
    const { toolCallId, messages, abortSignal } = execution;
    const runId = runIdOf(options, execution);
    const waiting = suspend && identicalWaitingCall(name, input, messages);
    if (waiting) return waitingOutput(name, waiting.reviewId);
    const args = await asWritten(input, execution);
    // Where only the parsed input is known, that is what was shown, and parsing it again would transform it twice.
    const isParsed = args === input && !written.has(input);
    if (suspend && isParsed && !isDeepStrictEqual(await parse(args), args)) {
      throw new TypeError(`${name} cannot suspend, since its input was changed after its schema had transformed it.`);
    }
    const attempt = await attemptStep(
      {
        ...(await stepOf(execution, isParsed)),
        args,
        hasValidator: schema.validate !== undefined,
        isParsed,
        ...placeOf(name, args, toolCallId, messages),
        runId,
        messages: conversationOf(messages),
        signal: abortSignal,
        // The webhook handler knows its own reviews, and their chats, by these fields.
        ...(suspend && { waitMs: 0, fields: { suspended: true, session_id: runId } }),
      },
      options,
    );
    return outputOf(name, attempt, suspend);
  }

  resumers.set(executeReviewed, async (reviewId, execution) => {
    const attempt = await resumeStep(reviewId, await stepOf(execution, false), options);
    const isAway = !attempt.ran && attempt.reason === "unavailable";
    return isAway ? waitingOutput(name, reviewId) : outputOf(name, attempt, true);
  });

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
    execute: executeReviewed,
  };
}
