import { isDeepStrictEqual } from "node:util";
import type { ModelMessage } from "ai";
import { stringifyExact } from "../json.js";
import { endingIdIn, waitingCalls } from "./ai-chat.js";
import { digest } from "./step.js";

// When two calls are the same call.

/** Results are left out, since a replayed one says that it is replayed. */
const turnOf = (messages: ModelMessage[]) =>
  messages.flatMap(({ role, content }) => {
    const parts = typeof content === "string" ? [{ type: "text", text: content } as const] : content;
    return parts.flatMap((part) => {
      if (part.type === "tool-call") return [[part.toolCallId, part.toolName]];
      return role === "user" && part.type === "text" ? [[part.text]] : [];
    });
  });

/** In a reply to endings: the first of those endings, and how many turns with calls the model has taken since. */
function turnInReply(messages: ModelMessage[]): unknown {
  const last = messages.findLastIndex(endingIdIn);
  const since = messages.slice(last + 1);
  if (last < 0 || since.some(({ role }) => role === "user")) return undefined;
  const first = messages.slice(0, last).findLastIndex((message) => !endingIdIn(message)) + 1;
  return [endingIdIn(messages[first] as ModelMessage), since.filter(({ role }) => role === "tool").length];
}

/** The calls so far in each turn. The SDK gives all of a turn's calls the same list of messages. */
const callsInTurn = new WeakMap<ModelMessage[], string[]>();

/**
 * Where a call stands in its run. When a reply to endings fails, the webhook's retry asks the model afresh, and the model
 * gives its calls new ids. So in such a reply a call is known by how many identical ones came before it in its turn.
 */
export function placeOf(name: string, args: object, toolCallId: string, messages: ModelMessage[]) {
  const turn = turnInReply(messages);
  if (!turn) return { turn: turnOf(messages), callId: toolCallId };
  const [earlier, call] = [callsInTurn.get(messages) ?? [], digest([name, args])];
  callsInTurn.set(messages, [...earlier, call]);
  return { turn, callId: String(earlier.filter((each) => each === call).length) };
}

/** A user who asks again during the wait often makes the model call again. That must not become a second payment. */
export function identicalWaitingCall(name: string, input: object, messages: ModelMessage[]) {
  const asSaved = (value: unknown) => JSON.parse(stringifyExact(value));
  return waitingCalls(messages).find(
    ({ call }) => call.toolName === name && isDeepStrictEqual(asSaved(call.input), asSaved(input)),
  );
}
