// The content of a message, as the model APIs and the agent frameworks write it.
import type { JsonText } from "@/db/types";
import { stringifyJson } from "@/lib/base/json/stringify";
import { isObject, type Json, type JsonObject, sizeOf } from "@/lib/base/json/value";
import { isBlank } from "./read-fields";
import { fold, memberOf, scalarText, unquote, wordOf } from "./spelling";

export type MessagePart =
  | { type: "text" | "reasoning"; text: string }
  | { type: "call"; id: string | null; tool: string; arguments: JsonText }
  | { type: "result"; id: string | null; tool: string | null; value: JsonText; failed: boolean }
  | { type: "data"; value: JsonText };

const CALL_IDS = ["toolcallid", "tooluseid", "callid"];
/** These tie a call to its result, or are a framework's bookkeeping. They tell a reader nothing. */
const PLUMBING = new Set([
  ...CALL_IDS,
  ...["type", "kind", "partkind", "lc", "id", "index", "runid", "conversationid", "timestamp", "requesttimestamp"],
  ...["cachecontrol", "signature", "thoughtsignature", "usage", "usagemetadata", "responsemetadata", "finishreason"],
  ...["modelname", "modelid", "providername", "providerurl", "providerresponseid", "providerdetails"],
]);
const STATES = ["status", "state", "outcome"];
const ENDED_WELL = ["success", "complete", "completed", "done", "outputavailable"];
const TEXT_TYPES = ["", "text", "inputtext", "outputtext", "userprompt", "systemprompt"];
const RESULT_TYPE = /^(?=.*(?:tool|function|call)).*(?:result|output|return|response|error)$|^retryprompt$/;

const isEmpty = (value: Json) => isBlank(value) || ((Array.isArray(value) || isObject(value)) && !sizeOf(value));

/** The type of a part, in Pydantic AI's spelling or in everyone else's. */
export const typeOf = (part: Json): string => wordOf(memberOf(part, "part_kind") ?? memberOf(part, "type") ?? null);

export const textOf = (object: Json | undefined, ...names: string[]): string | null =>
  scalarText(memberOf(object, ...names)) ?? null;

/** Whatever else an object holds, so that reading it as a known shape hides nothing. `used` are folded names. */
export function restOf(object: JsonObject, ...used: string[]): MessagePart[] {
  const rest = [...object].filter(([key, value]) => {
    const name = fold(key);
    if (used.includes(name) || PLUMBING.has(name) || isEmpty(value)) return false;
    return !(STATES.includes(name) && ENDED_WELL.includes(wordOf(value)));
  });
  return rest.length ? [{ type: "data", value: stringifyJson(new Map(rest)) }] : [];
}

/** What a tool returned, without the envelope that an API puts around it. */
export function unwrapResult(posted: Json): Json {
  const value = unquote(posted);
  if (Array.isArray(value) && value.length === 1) {
    const [block = null] = value;
    const inner = unwrapResult(block);
    return inner === block || !isObject(block) ? value : inner;
  }
  if (!isObject(value)) return value;
  const [only, ...others] = [...value].filter(([key, item]) => key !== "type" && item !== false && !isEmpty(item));
  if (!only || others.length) return value;
  const [key, inner] = only;
  const isBlock = value.has("type") ? /^(input|output|error)?(text|json)$/.test(typeOf(value)) : key !== "value";
  if (isBlock && ["text", "json", "value"].includes(key)) return unquote(inner);
  const content = key === "content" && Array.isArray(inner) ? unwrapResult(inner) : inner;
  return content === inner ? value : content;
}

const hasFailed = (holder: JsonObject, value: Json): boolean =>
  memberOf(holder, "is_error") === true ||
  [holder, value].some((each) => /^error|error$|^retryprompt$/.test(typeOf(each))) ||
  STATES.some((name) => /error$|^failed$|denied$/.test(wordOf(memberOf(holder, name) ?? null)));

/** `holder` is the object around the value, which names its tool and its call. */
export function resultIn(holder: JsonObject, value: Json, tool = textOf(holder, "tool_name", "name")): MessagePart {
  const id = textOf(holder, ...CALL_IDS) ?? textOf(holder, "id");
  return { type: "result", id, tool, value: stringifyJson(unwrapResult(value)), failed: hasFailed(holder, value) };
}

const OUTPUTS = ["content", "output", "result", "response", "error", "errortext"];
const INPUTS = ["arguments", "input", "args"];
const NAMES = ["name", "toolname"];

const keyOf = (part: JsonObject, names: string[]) =>
  names.find((name) => memberOf(part, name) !== undefined) ?? names[0] ?? "";

function resultParts(part: JsonObject): MessagePart[] {
  const key = keyOf(part, OUTPUTS);
  return [resultIn(part, memberOf(part, key) ?? null), ...restOf(part, key, "iserror", ...NAMES)];
}

/** The AI SDK's pages keep a call and its result in one part. */
function callParts(part: JsonObject, tool: string, id: string | null): MessagePart[] {
  const [input, output] = [keyOf(part, INPUTS), keyOf(part, OUTPUTS)];
  const returned = memberOf(part, output);
  return [
    { type: "call", id, tool, arguments: stringifyJson(unquote(memberOf(part, input) ?? new Map())) },
    ...(returned === undefined ? [] : [resultIn(part, returned, tool)]),
    ...restOf(part, input, output, ...NAMES),
  ];
}

/** OpenAI, Gemini, Bedrock and the AI SDK's version 4 keep a call or a result one level down. */
function innerParts(part: JsonObject): MessagePart[] | undefined {
  for (const [key, inner] of part) {
    const name = fold(key);
    if (!isObject(inner)) continue;
    if (["functionresponse", "toolresult"].includes(name)) return [...resultParts(inner), ...restOf(part, name)];
    const tool = textOf(inner, ...NAMES);
    if (tool === null || !["function", "functioncall", "tooluse", "toolinvocation"].includes(name)) continue;
    return [...callParts(inner, tool, textOf(inner, ...CALL_IDS, "id") ?? textOf(part, "id")), ...restOf(part, name)];
  }
}

function objectParts(part: JsonObject): MessagePart[] | undefined {
  const type = typeOf(part);
  const id = textOf(part, ...CALL_IDS) ?? textOf(part, "id");
  const inType = part.has("state") ? /^tool-(.+)/.exec(textOf(part, "type") ?? "")?.[1] : undefined;
  if (inType) return callParts(part, inType, id);
  if (RESULT_TYPE.test(type) && !innerParts(part)) {
    return resultParts(part.has("text") && !part.has("content") ? withTextAsContent(part) : part);
  }
  if (type === "stepstart") return [];

  const key = keyOf(part, ["text", "thinking", "content"]);
  const words = memberOf(part, key);
  if (["thinking", "reasoning"].includes(type) || part.get("thought") === true) {
    return typeof words === "string"
      ? [{ type: "reasoning", text: words }, ...restOf(part, key, "thought")]
      : undefined;
  }
  const isText = TEXT_TYPES.includes(type) && (type !== "" || key === "text");
  if (isText && words !== undefined) return [...partsOf(words), ...restOf(part, key)];
  const tool = textOf(part, ...NAMES);
  const isCall = tool !== null && (memberOf(part, ...INPUTS) !== undefined || /(call|use|tool)$/.test(type));
  return isCall ? callParts(part, tool, id) : innerParts(part);
}

const withTextAsContent = (part: JsonObject): JsonObject =>
  new Map([...part].map(([key, value]) => [key === "text" ? "content" : key, value]));

/** Text, calls and results. What is none of those stays data, and never passes for the speaker's words. */
export function partsOf(content: Json | undefined): MessagePart[] {
  if (content === undefined || isBlank(content)) return [];
  if (typeof content === "string") return [{ type: "text", text: content }];
  if (Array.isArray(content)) return content.flatMap(partsOf);
  return (isObject(content) ? objectParts(content) : undefined) ?? [{ type: "data", value: stringifyJson(content) }];
}
