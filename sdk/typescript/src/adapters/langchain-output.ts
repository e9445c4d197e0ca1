import { type MessageContent, ToolMessage } from "@langchain/core/messages";
import { Command, isCommand } from "@langchain/langgraph";
import { isRecord } from "../json.js";
import { isMcpError, withNotice } from "./step.js";

/** What a tool returned, as plain data from which a replay can rebuild it. */
export type Recorded =
  | { message: Pick<ToolMessage, "content" | "artifact" | "status"> }
  | { command: Pick<Command, "update" | "goto" | "graph"> }
  | { value: unknown };

const updateOf = ({ update }: Pick<Command, "update">) => (Array.isArray(update) ? Object.fromEntries(update) : update);

export function record(output: unknown): Recorded {
  if (isCommand(output)) return { command: { update: output.update, goto: output.goto, graph: output.graph } };
  if (!ToolMessage.isInstance(output)) return { value: output };
  return { message: { content: output.content, artifact: output.artifact, status: output.status } };
}

/** A tool fails without throwing by answering with the status `error`, which is also how an MCP error arrives. */
export function isFailure(recorded: Recorded, callId: string | undefined): boolean {
  if ("message" in recorded) return recorded.message.status === "error";
  if ("value" in recorded) return isMcpError(recorded.value);
  const messages = [updateOf(recorded.command)?.messages].flat();
  return messages.some((each) => isRecord(each) && each.tool_call_id === callId && each.status === "error");
}

export function rebuild(recorded: Recorded, name: string, tool_call_id = ""): unknown {
  if ("command" in recorded) return new Command(recorded.command);
  return "message" in recorded ? new ToolMessage({ ...recorded.message, name, tool_call_id }) : recorded.value;
}

const notedContent = (notice: string, content: MessageContent): MessageContent =>
  Array.isArray(content) ? [{ type: "text", text: notice }, ...content] : withNotice(notice, content);

/** A command's messages may be instances, plain objects or, after a replay, serialised instances. */
function notedMessage(notice: string, message: unknown, callId: string | undefined): unknown {
  if (!isRecord(message)) return message;
  if (message.lc && isRecord(message.kwargs))
    return { ...message, kwargs: notedMessage(notice, message.kwargs, callId) };
  if (message.tool_call_id !== callId || callId === undefined) return message;
  const content = notedContent(notice, message.content as MessageContent);
  if (!ToolMessage.isInstance(message)) return { ...message, content };
  const { id, name, tool_call_id, status, artifact, metadata } = message;
  return new ToolMessage({ id, name, tool_call_id, status, artifact, metadata, content });
}

/** Puts the notice where the model will read it, whatever the tool returned. */
export function noted(notice: string, output: unknown, callId: string | undefined): unknown {
  if (ToolMessage.isInstance(output)) return notedMessage(notice, output, output.tool_call_id);
  if (!isCommand(output)) return withNotice(notice, output);
  const { goto, graph } = output;
  const update = updateOf(output);
  if (!isRecord(update) || !update.messages) return output;
  const messages = [update.messages].flat().map((message) => notedMessage(notice, message, callId));
  return new Command({ goto, graph, update: { ...update, messages } });
}
