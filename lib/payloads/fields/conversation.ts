import { z } from "zod";
import type { JsonText } from "@/db/types";
import { stringifyJson } from "@/lib/base/json/stringify";
import { isObject, type Json, type JsonObject, sizeOf } from "@/lib/base/json/value";
import { type Field, isBlank } from "./read-fields";
import { fold, memberOf, scalarText, unquote } from "./spelling";
import { list } from "./structures";

export type MessagePart =
  | { type: "text"; text: string }
  | { type: "call"; tool: string; arguments: JsonText }
  | { type: "result"; value: JsonText }
  | { type: "data"; value: JsonText };

export interface Message {
  role: string | null;
  /** The speaker, or the tool that answered. */
  name: string | null;
  parts: MessagePart[];
}

/** These tie a call to its result, or steer a model API. They tell a reader nothing. */
const PLUMBING = ["type", "id", "index", "toolcallid", "tooluseid", "callid", "cachecontrol"];

const isEmpty = (value: Json) => isBlank(value) || ((Array.isArray(value) || isObject(value)) && !sizeOf(value));

/** Whatever else an object holds, so that reading it as a known shape hides nothing. */
function restOf(object: JsonObject, used: string[]): MessagePart[] {
  const rest = [...object].filter(
    ([key, value]) => !used.includes(key) && !PLUMBING.includes(fold(key)) && !isEmpty(value),
  );
  return rest.length ? [{ type: "data", value: stringifyJson(new Map(rest)) }] : [];
}

const keyOf = (object: JsonObject, ...keys: string[]) => keys.find((key) => object.has(key)) ?? "";

const result = (value: Json): MessagePart => ({ type: "result", value: stringifyJson(unquote(value)) });

/** Content as OpenAI, Anthropic and the AI SDK write it: text, or parts that are text, calls and results. */
function partsOf(content: Json | undefined): MessagePart[] {
  if (content === undefined || isBlank(content)) return [];
  if (typeof content === "string") return [{ type: "text", text: content }];
  if (Array.isArray(content)) return content.flatMap(partsOf);
  const asData: MessagePart[] = [{ type: "data", value: stringifyJson(content) }];
  if (!isObject(content)) return asData;

  const text = content.get("text");
  if (typeof text === "string") return [...partsOf(text), ...restOf(content, ["text"])];
  if (isObject(content.get("function"))) return [...partsOf(content.get("function")), ...restOf(content, ["function"])];
  const [toolKey, inputKey] = [keyOf(content, "name", "toolName"), keyOf(content, "arguments", "input", "args")];
  const [tool, input] = [content.get(toolKey), content.get(inputKey)];
  if (toolKey && inputKey && typeof tool === "string" && input !== undefined) {
    return [{ type: "call", tool, arguments: stringifyJson(unquote(input)) }, ...restOf(content, [toolKey, inputKey])];
  }
  const outputKey = keyOf(content, "content", "output", "result");
  const type = fold(scalarText(content.get("type")) ?? "");
  if (!outputKey || !["toolresult", "functioncalloutput"].includes(type)) return asData;
  return [result(content.get(outputKey) ?? null), ...restOf(content, [outputKey])];
}

function toMessage(posted: Json): Message {
  const role = memberOf(posted, "role");
  if (!isObject(posted) || typeof role !== "string") return { role: null, name: null, parts: partsOf(posted) };
  const name = scalarText(posted.get("name")) ?? null;
  const spelled = (wanted: string) => [...posted.keys()].find((key) => fold(key) === wanted) ?? wanted;
  const [contentKey, callsKey] = [spelled("content"), spelled("toolcalls")];
  const content = posted.get(contentKey);
  const said = fold(role) === "tool" && typeof content === "string" ? [result(content)] : partsOf(content);
  const rest = restOf(posted, [spelled("role"), contentKey, callsKey, ...(name === null ? [] : ["name"])]);
  return { role: role.toLowerCase(), name, parts: [...said, ...partsOf(posted.get(callsKey)), ...rest] };
}

/** A message is stored as posted, so that it can go back to the model that wrote it. */
const message: Field<Message | null> = {
  schema: z.looseObject({ role: z.string(), content: z.unknown().describe("Text, or a list of content parts.") }),
  expected: "a message",
  absent: null,
  read: (posted) => [posted, posted === null ? null : toMessage(posted)],
};

export const conversation = list(message, "The conversation so far, as OpenAI or Anthropic write it.");
