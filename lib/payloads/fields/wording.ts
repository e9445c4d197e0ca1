import type { JsonText } from "@/db/types";
import { parseStored } from "@/lib/base/json/parse";
import { truncate } from "@/lib/base/text";

export const MAX_TITLE_LENGTH = 120;

/** Reads no further than it needs, however long the text is. */
export function oneLine(text: string, length: number): string {
  let line = "";
  // No line is this long. Without the bound, a word of megabytes can overflow the stack of the regular expression.
  for (const [word] of text.matchAll(/\S{1,10000}/g)) {
    line += line ? ` ${word}` : word;
    if (line.length > length) break;
  }
  return truncate(line, length);
}

/** The agent's words. They cannot close the quotation and go on in the product's voice. */
const quote = (text: string, length = 240): string => `“${oneLine(text, length).replace(/[“”]/g, '"')}”`;

/** The same for a text whose end matters as much as its start, such as a script. */
export function quoteEnds(text: string, length: number): string {
  if (text.length <= length) return quote(text, length);
  const half = Math.floor(length / 2);
  const [start, end] = [text.slice(0, half).replace(/\s\S*$/, ""), text.slice(-half).replace(/^\S*\s/, "")];
  return quote(`${start} … ${end}`.toWellFormed(), length + 3);
}

/** A sentence that ends in the agent's words, or nothing if it gave none. */
export function citing(lead: string, words: string | null | undefined): string | null {
  if (!words) return null;
  const quoted = quote(words);
  return `${lead} ${quoted}${/[.!?…]”$/.test(quoted) ? "" : "."}`;
}

/** A name from the agent, quoted unless it is plainly one word. */
export const named = (name: string): string => (/^[\w.:/@-]{1,80}$/.test(name) ? name : quote(name, 80));

export const sentences = (...parts: (string | null | false)[]): string => parts.filter(Boolean).join(" ");

/** The same for several things that the agent named. */
export function listing(lead: string, items: (string | null)[], most = 3): string | null {
  const given = items.filter((item) => item !== null);
  if (given.length === 0) return null;
  const quoted = given.slice(0, most).map((item) => quote(item, 240 / most));
  return `${lead} ${quoted.join(", ")}${given.length > most ? ` and ${given.length - most} more` : ""}.`;
}

/** `orderId` and `order_id` both give "order" and "id". Only the end of a long name is read. */
export const wordsOfName = (name: string): string[] =>
  name
    .slice(-80)
    .split(/[^A-Za-z]+|(?<=[a-z])(?=[A-Z])/)
    .filter(Boolean)
    .map((word) => word.toLowerCase());

/** Data as words: a string without its quotes, anything else as JSON. */
export function inWords(value: JsonText): string;
export function inWords(value: JsonText | null | undefined): string | null;
export function inWords(value: JsonText | null | undefined): string | null {
  return value?.startsWith('"') ? String(parseStored(value)) : (value ?? null);
}

/** A finished step and what came of it, on one line. */
export const stepLine = (step: string | null, outcome: string | null): string =>
  oneLine([step, outcome].filter(Boolean).join(": "), 500);
