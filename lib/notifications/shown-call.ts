import { parseStored } from "@/lib/json/parse";
import { formatJson } from "@/lib/json/stringify";
import type { ToolCall } from "@/lib/reviews/types";
import { truncate } from "@/lib/text";

/** Characters that cannot be seen, or that reorder their neighbours. Plain spaces and line breaks are not among them. */
const HIDDEN = /(?![ \n])[\p{Cc}\p{Cf}\p{Cs}\p{Z}\p{Default_Ignorable_Code_Point}\p{Noncharacter_Code_Point}\u2800]/gu;
/** The joiners inside an emoji do visible work. */
const EMOJI_OR_HIDDEN = new RegExp(
  String.raw`\p{Extended_Pictographic}[\uFE0F\p{Emoji_Modifier}]?(?:\u200D(?=\p{Extended_Pictographic}))?|(${HIDDEN.source})`,
  "gu",
);

const hex = (code = 0) => code.toString(16).padStart(4, "0");

/** The same JSON value, with these characters written as escapes. */
export const escapeInJson = (json: string, characters: RegExp): string =>
  json.replace(characters, (match) => match.replace(/[\s\S]/g, (unit) => `\\u${hex(unit.charCodeAt(0))}`));

/** Untrusted text on one line, with its hidden characters named. */
export function shownLine(text: string, length: number): string {
  const line = truncate(text, length).replace(/[\p{Zs}\t\r\n]+/gu, " ");
  const named = line.replace(EMOJI_OR_HIDDEN, (match, hidden?: string) =>
    hidden ? `[U+${hex(hidden.codePointAt(0)).toUpperCase()}]` : match,
  );
  return truncate(named.trim(), length);
}

export interface ShownCall {
  /** The tool's name, then its arguments as JSON with every digit. */
  text: string;
  cut: boolean;
}

/** A call in at most `length` characters, measured after `escapeMore`. It is indented if there is room. */
export function shownCall(call: ToolCall, length: number, escapeMore = (json: string) => json): ShownCall {
  const name = JSON.stringify(call.name.slice(0, length)).slice(1, -1);
  const write = (args: string) => escapeMore(escapeInJson(`${name} ${args}`, HIDDEN));
  const indented = call.arguments.length <= length && write(formatJson(parseStored(call.arguments)));
  if (indented && indented.length <= length) return { text: indented, cut: false };

  const compact = write(call.arguments.slice(0, length + 1));
  if (compact.length <= length) return { text: compact, cut: false };
  // The first digits of a number would read as a smaller one.
  let end = length - 1;
  while (/[\d.eE+-]/.test(compact.charAt(end)) && /[\d.eE+-]/.test(compact.charAt(end - 1))) end -= 1;
  return { text: truncate(compact, end + 1), cut: true };
}
