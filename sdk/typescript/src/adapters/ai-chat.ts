import type { ModelMessage, ToolCallPart, ToolResultPart } from "ai";
import { isNoted } from "./ai-output.js";

// What a saved chat says about its suspended calls. Messages are only ever added to it, so no writer undoes another's.

/** A call whose output names its review. */
export interface NotedCall {
  reviewId: string;
  isSuspended: boolean;
  call: ToolCallPart;
}

/** A record of the webhook handler's own. It is saved as a tool message with no content, which the SDK sends to no model. */
export type Mark =
  | { type: "lock"; holder: string; from: number; until: number }
  | { type: "unlock"; holder: string }
  | { type: "replied"; callIds: string[] };

const ENDING = "review_";

export const toMessage = (holdshort: Mark): ModelMessage => ({
  role: "tool",
  content: [],
  providerOptions: { holdshort },
});

const markOf = (message: ModelMessage) => message.providerOptions?.holdshort as Mark | undefined;
const marksIn = (chat: ModelMessage[]) => chat.flatMap((message) => markOf(message) ?? []);
const partsOf = ({ content }: ModelMessage) => (typeof content === "string" ? [] : content);

/** Within the 40 characters that some providers allow. */
export const endingIdOf = (reviewId: string) => ENDING + reviewId.replaceAll("-", "");

/** The call once more, with its real result. As a tool's result, it cannot pass for the user's words. */
export function endingOf({ reviewId, call }: NotedCall, output: ToolResultPart["output"]): ModelMessage[] {
  const names = { toolCallId: endingIdOf(reviewId), toolName: call.toolName };
  return [
    { role: "assistant", content: [{ type: "tool-call", ...names, input: call.input }] },
    { role: "tool", content: [{ type: "tool-result", ...names, output }] },
  ];
}

export function endingIdIn(message: ModelMessage): string | undefined {
  const [part] = partsOf(message);
  return part && "toolCallId" in part && part.toolCallId.startsWith(ENDING) ? part.toolCallId : undefined;
}

export function notedCalls(chat: ModelMessage[]): NotedCall[] {
  const calls = new Map<string, ToolCallPart>();
  const noted = new Map<string, NotedCall>();
  for (const part of chat.flatMap((message) => [...partsOf(message)])) {
    if (part.type === "tool-call") calls.set(part.toolCallId, part);
    if (part.type !== "tool-result" || part.output.type !== "json" || !isNoted(part.output.value)) continue;
    const { review_id: reviewId, reason } = part.output.value.holdshort;
    const call = calls.get(part.toolCallId);
    if (reviewId && call && !noted.has(reviewId))
      noted.set(reviewId, { reviewId, isSuspended: reason === "pending", call });
  }
  // Results are saved in the order in which they came, which differs from run to run.
  const order = [...calls.values()];
  return [...noted.values()].sort((one, other) => order.indexOf(one.call) - order.indexOf(other.call));
}

/** The suspended calls whose endings are not in the chat. */
export function waitingCalls(chat: ModelMessage[]): NotedCall[] {
  const ended = new Set(chat.map(endingIdIn));
  return notedCalls(chat).filter(({ reviewId, isSuspended }) => isSuspended && !ended.has(endingIdOf(reviewId)));
}

export const repliedIds = (chat: ModelMessage[]) =>
  new Set(marksIn(chat).flatMap((mark) => (mark.type === "replied" ? mark.callIds : [])));

/** The endings that the model has not replied to, and the chat with those last, whatever was added after them. */
export function unreplied(chat: ModelMessage[]): { callIds: string[]; messages: ModelMessage[] } {
  const replied = repliedIds(chat);
  const callIds = [...new Set(chat.flatMap((message) => endingIdIn(message) ?? []))].filter((id) => !replied.has(id));
  const isLast = (message: ModelMessage) => callIds.includes(endingIdIn(message) ?? "");
  const said = withoutMarks(chat);
  return { callIds, messages: [...said.filter((message) => !isLast(message)), ...said.filter(isLast)] };
}

export const withoutMarks = (chat: ModelMessage[]) => chat.filter((message) => !markOf(message));

/** A lock counts if no other was in force when it was added. Every reader of the chat finds the same one. */
export function lockOf(chat: ModelMessage[]) {
  let held: Extract<Mark, { type: "lock" }> | undefined;
  for (const mark of marksIn(chat)) {
    if (mark.type === "lock" && (!held || held.until <= mark.from)) held = mark;
    if (mark.type === "unlock" && mark.holder === held?.holder) held = undefined;
  }
  return held;
}

export const hasLockBy = (chat: ModelMessage[], holder: string) =>
  marksIn(chat).some((mark) => mark.type === "lock" && mark.holder === holder);
