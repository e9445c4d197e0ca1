import { randomUUID } from "node:crypto";
import { AIMessage, BaseMessage, type ToolCall, ToolMessage } from "@langchain/core/messages";
import { ensureConfig, type RunnableConfig } from "@langchain/core/runnables";
import { isStructuredTool, type StructuredToolInterface, ToolInputParsingException } from "@langchain/core/tools";
import { toJsonSchema } from "@langchain/core/utils/json_schema";
import { interopParseAsync, isInteropZodSchema } from "@langchain/core/utils/types";
import { interrupt, isGraphBubbleUp } from "@langchain/langgraph";
import { messageOf } from "../errors.js";
import { isRecord } from "../json.js";
import { isFailure, noted, type Recorded, rebuild, record } from "./langchain-output.js";
import { trueSchemaOf } from "./schema.js";
import { announce, attemptStep, cannotReview, noticeOf, type ReviewOptions } from "./step.js";
import { shownResult } from "./transcript.js";

export interface Options extends ReviewOptions<RunnableConfig> {
  /** Interrupts the graph while a call is pending, in place of waiting. It needs a checkpointer. */
  suspend?: boolean;
}

/** The value of an interrupt. */
export interface Suspended {
  holdshort: { review_id: string; url: string; group_id: string | null; tool: string };
}

const ROLES: Record<string, string> = { human: "user", ai: "assistant" };

/** The calls that each message has set going. */
const underWay = new WeakMap<AIMessage, Promise<unknown>[]>();

function messagesOf(config: RunnableConfig): BaseMessage[] {
  const state = "state" in config ? config.state : undefined;
  const messages = isRecord(state) ? state.messages : state;
  return Array.isArray(messages) ? messages.filter((message) => BaseMessage.isInstance(message)) : [];
}

function messageThatMade(call: ToolCall, messages: BaseMessage[]): AIMessage | undefined {
  const last = messages.findLast((message) => AIMessage.isInstance(message));
  return last?.tool_calls?.some(({ id, name }) => id === call.id && name === call.name) ? last : undefined;
}

function conversationOf(messages: BaseMessage[]): object[] {
  // A message that a tool made itself need not name the tool.
  const tools = new Map<string | undefined, string>();
  return messages.map((message) => {
    const calls = AIMessage.isInstance(message) ? message.tool_calls : undefined;
    for (const { id, name } of calls ?? []) tools.set(id, name);
    const tool = ToolMessage.isInstance(message) ? (tools.get(message.tool_call_id) ?? message.name) : undefined;
    return {
      role: ROLES[message.type] ?? message.type,
      content: shownResult(tool, message.content),
      tool_calls: calls?.map(({ name, args }) => ({ name, args })),
    };
  });
}

/** The message that made the call, or else the graph's task. A checkpoint keeps both. Outside a graph nothing replays. */
function turnOf(call: ToolCall, messages: BaseMessage[], { configurable }: RunnableConfig): unknown {
  const asking = messageThatMade(call, messages);
  return asking?.id ? [asking.id, messages.indexOf(asking)] : configurable?.checkpoint_ns || randomUUID();
}

/** LangChain's own conversion of a Zod 4 schema makes a field with a default required. */
function inputSchemaOf({ schema }: StructuredToolInterface): object {
  const standard =
    "~standard" in schema ? (schema["~standard"] as { jsonSchema?: { input(how: object): object } }) : {};
  return standard.jsonSchema?.input({ target: "draft-07" }) ?? toJsonSchema(schema);
}

function callOf(name: string, input: unknown): ToolCall {
  if (isRecord(input) && input.type === "tool_call") return input as unknown as ToolCall;
  return { type: "tool_call", name, args: isRecord(input) ? input : { input } };
}

async function attemptCall(
  tool: StructuredToolInterface,
  inputSchema: () => Promise<object>,
  call: ToolCall,
  config: RunnableConfig,
  options: Options,
) {
  const { name, description, schema } = tool;
  const thread = config.configurable?.thread_id;
  if (options.suspend && thread === undefined)
    throw new Error("To suspend, a graph needs a checkpointer and a thread_id.");
  // Nobody is asked about a call that the tool would refuse.
  if (isInteropZodSchema(schema)) {
    await interopParseAsync(schema, call.args).catch((error: unknown) => {
      throw new ToolInputParsingException(`The arguments do not fit the tool's schema: ${messageOf(error)}`);
    });
  }
  const messages = messagesOf(config);
  let output: unknown;
  const attempt = await attemptStep<RunnableConfig, Recorded>(
    {
      tool: { name, description, inputSchema: await inputSchema() },
      args: call.args,
      parse: (args) => (isInteropZodSchema(schema) ? interopParseAsync(schema, args) : args),
      hasValidator: isInteropZodSchema(schema),
      callId: call.id,
      runId: thread === undefined ? undefined : String(thread),
      turn: turnOf(call, messages, config),
      messages: conversationOf(messages),
      runtime: config,
      signal: config.signal,
      waitMs: options.suspend ? 0 : undefined,
      isFailure: (result) => isFailure(result, call.id),
      async run(args) {
        output = await tool.invoke({ ...call, args }, config);
        return record(output);
      },
    },
    options,
  ).catch((error: unknown) => {
    // LangGraph steers by throwing, and must get its own error back.
    throw error instanceof Error && isGraphBubbleUp(error.cause) ? error.cause : error;
  });
  return { attempt, output: attempt.ran && attempt.replayed ? rebuild(attempt.result, name, call.id) : output };
}

function reviewed<Tool extends StructuredToolInterface>(tool: Tool, options: Options): Tool {
  const { name } = tool;
  announce(name, options);
  const inputSchema = trueSchemaOf(tool.schema, () => inputSchemaOf(tool));

  async function invoke(input: unknown, given?: RunnableConfig): Promise<unknown> {
    const [call, config] = [callOf(name, input), ensureConfig(given)];
    const asking = messageThatMade(call, messagesOf(config));
    const work = attemptCall(tool, inputSchema, call, config, options);
    if (asking) underWay.set(asking, [...(underWay.get(asking) ?? []), work]);
    const { attempt, output } = await work;

    if (attempt.ran) {
      const notice = noticeOf(attempt);
      return notice ? noted(notice, output, call.id) : output;
    }
    if (attempt.reason === "pending" && attempt.review) {
      // An interrupt ends the whole node, so its other calls must first be posted, or run and reported.
      if (asking) await Promise.allSettled(underWay.get(asking) ?? []);
      const { id, url, group_id } = attempt.review;
      // It returns once for each earlier resume, and then throws. A resume only wakes the graph: its value decides nothing.
      for (;;) interrupt<Suspended>({ holdshort: { review_id: id, url, group_id, tool: name } });
    }
    if (!call.id) return attempt.message;
    const status = attempt.reason === "answered" ? "success" : "error";
    return new ToolMessage({ name, tool_call_id: call.id, status, content: attempt.message });
  }

  return Object.assign(Object.create(tool), { invoke, call: invoke });
}

/** The same tools, each of which waits for a decision before it runs. For `createAgent`, `ToolNode` or your own node. */
export function withReview<Tool extends StructuredToolInterface>(
  tools: readonly Tool[],
  options: Options = {},
): Tool[] {
  return tools.map((tool) => {
    const { name, type, metadata } = tool as { name?: string; type?: string; metadata?: { headlessTool?: boolean } };
    if (!isStructuredTool(tool) || metadata?.headlessTool) {
      throw cannotReview(name ?? type ?? "A tool", "it does not run in this process");
    }
    return reviewed(tool, options);
  });
}
