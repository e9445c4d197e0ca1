import { codeOf, escapeHidden, IN_PROSE } from "@/lib/base/hidden-characters";
import { parseStored } from "@/lib/base/json/parse";
import { formatJson } from "@/lib/base/json/stringify";
import { truncate } from "@/lib/base/text";
import type { ToolCall } from "@/lib/reviews/types";

/** Untrusted text on one line, with its hidden characters named. */
export function shownLine(text: string, length: number): string {
  const line = truncate(text, length).replace(/[\p{Zs}\t\r\n]+/gu, " ");
  const named = line.replace(IN_PROSE, (match, hidden?: string) => (hidden ? `[${codeOf(hidden)}]` : match));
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
  const write = (args: string) => escapeMore(escapeHidden(`${name} ${args}`));
  const indented = call.arguments.length <= length && write(formatJson(parseStored(call.arguments)));
  if (indented && indented.length <= length) return { text: indented, cut: false };

  const compact = write(call.arguments.slice(0, length + 1));
  if (compact.length <= length) return { text: compact, cut: false };
  // The first digits of a number would read as a smaller one.
  let end = length - 1;
  while (/[\d.eE+-]/.test(compact.charAt(end)) && /[\d.eE+-]/.test(compact.charAt(end - 1))) end -= 1;
  return { text: truncate(compact, end + 1), cut: true };
}
