import { z } from "zod";
import { isObject, type Json, type JsonObject } from "@/lib/base/json/value";
import { type MessagePart, partsOf, restOf, resultIn, textOf, typeOf } from "./message-parts";
import type { Field } from "./read-fields";
import { memberOf, wordOf } from "./spelling";
import { list } from "./structures";

export type Speaker = "user" | "agent" | "system" | "tool" | "unknown";

/** What one speaker said. A posted message that mixes speakers is read as several of these. */
export interface Message {
  speaker: Speaker;
  /** The speaker's own name, or the role that Holdshort does not know. */
  name: string | null;
  parts: MessagePart[];
}

const SPEAKERS = new Map<string, Speaker>([
  ...["user", "human", "userprompt"].map((role) => [role, "user"] as const),
  ...["assistant", "ai", "model"].map((role) => [role, "agent"] as const),
  ...["system", "developer", "systemprompt"].map((role) => [role, "system"] as const),
  ...["tool", "function"].map((role) => [role, "tool"] as const),
]);

/** LangChain also spells a role as its class, such as `AIMessageChunk`. */
const speakerOf = (role: Json | undefined) => SPEAKERS.get(wordOf(role ?? null).replace(/message(chunk)?$/, ""));

/** A call is the agent's and a result is its tool's, whichever message carries it. */
function bySpeaker(speaker: Speaker, name: string | null, parts: MessagePart[]): Message[] {
  const messages: Message[] = [];
  for (const part of parts) {
    const last = messages.at(-1);
    const whose = { call: "agent", result: "tool", data: last?.speaker, text: speaker, reasoning: "agent" } as const;
    const own = whose[part.type] ?? speaker;
    if (last?.speaker === own) last.parts.push(part);
    else messages.push({ speaker: own, name: own === speaker ? name : null, parts: [part] });
  }
  return messages;
}

/** LangChain's `messages_to_dict` and `dumpd` put the message one level down, and its class beside it. */
function unwrapped(posted: JsonObject): [message: JsonObject, role: Json | undefined] {
  const [data, kwargs, path] = [posted.get("data"), posted.get("kwargs"), posted.get("id")];
  if (isObject(data) && posted.size === 2 && posted.has("type")) return [data, data.get("role") ?? posted.get("type")];
  if (isObject(kwargs) && Array.isArray(path)) return [kwargs, kwargs.get("role") ?? path.at(-1)];
  return [posted, memberOf(posted, "role") ?? (posted.has("content") ? posted.get("type") : undefined)];
}

/** In Pydantic AI, a response is the model's, and each part of a request says whose it is. */
function fromPydantic(posted: JsonObject, parts: Json[]): Message[] {
  const isResponse = posted.get("kind") === "response";
  return [
    ...parts.flatMap((part) =>
      bySpeaker(isResponse ? "agent" : (speakerOf(typeOf(part)) ?? "unknown"), null, partsOf(part)),
    ),
    ...bySpeaker(isResponse ? "agent" : "system", null, restOf(posted, "parts")),
  ];
}

function fromObject(outer: JsonObject): Message[] {
  const [posted, role] = unwrapped(outer);
  const parts = posted.get("parts");
  if (role === undefined && Array.isArray(parts)) return fromPydantic(posted, parts);
  // What answers a call is a tool's result, even where a model's API had it sent under the user's role.
  const answersCall = speakerOf(role) === "user" && typeof posted.get("tool_call_id") === "string";
  const speaker = answersCall ? "tool" : speakerOf(role);
  // Such as an item of OpenAI's Responses API, which is a call or a result by itself.
  if (!speaker && typeof memberOf(posted, "role") !== "string") return bySpeaker("unknown", null, partsOf(outer));

  const content = memberOf(posted, "content") ?? memberOf(posted, "parts");
  const said = partsOf(content);
  const isBareResult = speaker === "tool" && !said.some(({ type }) => type === "result");
  const calls = partsOf(memberOf(posted, "tool_calls", "function_call"));
  const known = new Set(said.map((part) => part.type === "call" && part.id));
  const read = posted.has("content") && posted.get("content") !== null ? "content" : "parts";
  return bySpeaker(speaker ?? "unknown", speaker === "tool" ? null : textOf(posted, speaker ? "name" : "role"), [
    ...(isBareResult ? [resultIn(posted, content ?? null)] : said),
    // LangChain repeats in `tool_calls` the calls that a provider wrote into the content.
    ...calls.filter((part) => part.type !== "call" || part.id === null || !known.has(part.id)),
    ...restOf(
      posted,
      "role",
      posted.has("parts") ? read : "content",
      "toolcalls",
      "functioncall",
      speaker ? "name" : "",
    ),
  ]);
}

function toMessages(posted: Json): Message[] {
  if (isObject(posted)) return fromObject(posted);
  const speaker = Array.isArray(posted) && posted.length === 2 && speakerOf(posted[0]);
  return speaker
    ? fromObject(
        new Map([
          ["role", posted[0] ?? null],
          ["content", posted[1] ?? null],
        ]),
      )
    : bySpeaker("unknown", null, partsOf(posted));
}

/** A message is stored as posted, so that it can go back to the model that wrote it. */
const message: Field<Message[] | null> = {
  schema: z.looseObject({}).describe("A message, as a model API or an agent framework writes it."),
  expected: "a message",
  absent: null,
  read: (posted) => [posted, posted === null ? null : toMessages(posted)],
};

/** Most formats give a result only the id of its call. */
function nameResults(messages: Message[]): Message[] {
  const tools = new Map<string | null, string>();
  for (const part of messages.flatMap(({ parts }) => parts)) {
    if (part.type === "call" && part.id !== null) tools.set(part.id, part.tool);
    if (part.type === "result") part.tool ??= tools.get(part.id) ?? null;
  }
  return messages;
}

const posted = list(message, "The conversation so far, as a model API or an agent framework writes it.");

export const conversation: Field<Message[]> = {
  ...posted,
  absent: [],
  read(value, pointer, findings) {
    const read = posted.read(value, pointer, findings);
    return read && [read[0], nameResults(read[1].flat())];
  },
};

/** A message's own words, without its calls, results and attachments. */
export const wordsIn = ({ parts }: Message): string =>
  parts.flatMap((part) => (part.type === "text" ? part.text : [])).join("\n");

export const isUsersWords = ({ speaker, parts }: Message): boolean =>
  speaker === "user" && parts.some(({ type }) => type === "text");

const ASSENT =
  /^\W*(?:(?:that|this|it|everything|all)(?:'s| is)? )?(?:yes|yeah|yep|sure|ok|okay|fine|correct|confirm(?:ed)?|i confirm|agreed?|(?:sounds|looks) (?:good|right|correct)|(?:please )?(?:go (?:ahead|on)|proceed|do it)|ja|oui|sí|sim)(?!\p{L})/iu;

/** True for words that open with a yes. It only chooses what to quote, so a miss hides nothing. */
export const agrees = (words: string): boolean => ASSENT.test(words.slice(0, 80));

/** The same, if they go on with no figure and no condition. */
export const onlyAgrees = (words: string): boolean =>
  words.length <= 120 && agrees(words) && !/\d|\b(?:but|only|except|instead|also|not|if|use)\b|n't/i.test(words);
