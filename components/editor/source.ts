// The form reads and writes pieces of the JSON text itself, so what it does not touch cannot change.
import { endOfString, type Member, readString, sourceOf, splitMembers } from "@/components/values/members";
import type { ValueType } from "@/components/values/shapes";
import { escapeHidden } from "@/lib/base/hidden-characters";
import { parseStored } from "@/lib/base/json/parse";
import { formatJson } from "@/lib/base/json/stringify";
import { readTypedNumber } from "@/lib/base/json/typed-number";

/** Longer text gets no indentation, no colours, no second view and no check by the server while typing. */
export const LARGE_TEXT = 250_000;
/** Deeper values would have no width left, so the form edits them as JSON. */
export const MAX_FORM_DEPTH = 6;
const LINE_LENGTH = 100;

const TYPES: Record<string, ValueType> = {
  '"': "string",
  "{": "object",
  "[": "array",
  t: "boolean",
  f: "boolean",
  n: "null",
};

/** Printable ASCII hides nothing, and passing over it keeps megabytes quick. A keycap emoji starts with it. */
const escapeUnusual = (text: string): string =>
  /[^\n -~]/.test(text) ? text.replace(/[#*0-9]?[^\n -~]+/g, escapeHidden) : text;

export const writeString = (text: string): string => escapeUnusual(JSON.stringify(text));

/**
 * What was typed and is not a value yet, such as `?"1,5"`. It is not JSON, so it can never be sent as something else,
 * and it is in the text, so it outlives a reload.
 */
export const unfinished = (typed: string): string => `?${writeString(typed)}`;
export const isUnfinished = (source: string): boolean => source.startsWith("?");
export const typedOf = (source: string): string => (isUnfinished(source) ? readString(source.slice(1)) : source);

export const writeNumber = (typed: string): string => readTypedNumber(typed) ?? unfinished(typed);
export const writeJson = (typed: string): string => (isJson(typed) ? typed.trim() : unfinished(typed));
export const typeOfSource = (source: string): ValueType => TYPES[source.charAt(0)] ?? "number";

export function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

/** The text with a stand-in of the same length for each unfinished value, and where those are. Only for checking. */
export function withStandIns(text: string): { json: string; offsets: number[] } {
  const offsets: number[] = [];
  let [json, copied] = ["", 0];
  for (let at = text.indexOf('"'); at >= 0; ) {
    const end = endOfString(text, at);
    if (text[at - 1] === "?") {
      offsets.push(at - 1);
      json += `${text.slice(copied, at - 1)} `;
      copied = at;
    }
    at = text.indexOf('"', end);
  }
  return { json: json + text.slice(copied), offsets };
}

/** Whether the form can show this text. A key cannot be unfinished. */
export function isFormable(text: string): boolean {
  const { json, offsets } = withStandIns(text);
  const isKey = (offset: number) => /^\s*:/.test(text.slice(endOfString(text, offset + 1)));
  return text.trimStart().startsWith("{") && isJson(json) && !offsets.some(isKey);
}

/** Indenting megabytes could take them past the limit on arguments, so they only get line breaks. */
function breakLines(json: string): string {
  const lines: string[] = [];
  let from = 0;
  for (let at = 0; at < json.length; at++) {
    if (json[at] === '"') at = endOfString(json, at) - 1;
    else if (json[at] === "," && at - from > LINE_LENGTH) {
      lines.push(json.slice(from, at + 1));
      from = at + 1;
    }
  }
  return [...lines, json.slice(from)].join("\n");
}

export const startingText = (json: string): string =>
  escapeUnusual(json.length > LARGE_TEXT ? breakLines(json) : formatJson(parseStored(json)));

export const replaceMember = (source: string, { start, end }: Member, value: string): string =>
  source.slice(0, start) + value + source.slice(end);

export function removeMember(source: string, members: Member[], member: Member): string {
  const index = members.indexOf(member);
  const [previous, next] = [members[index - 1], members[index + 1]];
  if (next) return source.slice(0, member.from) + source.slice(next.from);
  if (previous) return source.slice(0, previous.end) + source.slice(member.end);
  return source.startsWith("[") ? "[]" : "{}";
}

/** Adds at the end. `key` is null in a list, and `depth` is how far the container is indented. */
export function addMember(source: string, members: Member[], key: string | null, value: string, depth: number): string {
  const added = key === null ? value : `${writeString(key)}: ${value}`;
  const last = members.at(-1);
  if (last) {
    const space = source.slice(source.slice(0, last.from).trimEnd().length, last.from);
    return `${source.slice(0, last.end)},${space}${added}${source.slice(last.end)}`;
  }
  const line = `\n${"  ".repeat(depth)}`;
  return key === null ? `[${line}  ${added}${line}]` : `{${line}  ${added}${line}}`;
}

/** Goes down through the members that `pick` chooses, as far as it can. */
export function locate(text: string, pick: (members: Member[], depth: number, base: number) => Member | undefined) {
  const path: string[] = [];
  let [source, start, from] = [text, 0, 0];
  for (;;) {
    const member = pick(splitMembers(source), path.length, start);
    if (!member) return { path, from, start, end: start + source.length };
    path.push(member.key);
    [source, from, start] = [sourceOf(source, member), start + member.from, start + member.start];
  }
}
