// Finds the passage that a concern quotes. What is shown afterwards is the source's own text, never the model's copy.

import type { Concern } from "@/db/types";
import { parseStored } from "@/lib/base/json/parse";
import { stringifyJson } from "@/lib/base/json/stringify";
import { isObject, type Json, type JsonObject } from "@/lib/base/json/value";
import { callsIn } from "@/lib/evidence/calls";
import { excerptOf } from "@/lib/evidence/match";
import { maskText } from "@/lib/masking/mask";
import type { MessagePart, ReviewContent } from "@/lib/payloads/types";
import type { Guidance } from "@/lib/policy/types";

export interface Quotable {
  source: Concern["source"];
  /** Most are never searched, so it is made on demand. */
  text(): string;
}

export const MAX_QUOTE_LENGTH = 400;
/** A shorter quotation, such as "the", would be found anywhere. */
const MIN_QUOTE_LENGTH = 6;

/** Data as a reader sees it, with its strings unescaped. */
function inPlain(value: Json): string {
  if (isObject(value)) return `{${Array.from(value, ([key, item]) => `${key}: ${inPlain(item)}`).join(", ")}}`;
  if (Array.isArray(value)) return `[${value.map(inPlain).join(", ")}]`;
  return typeof value === "string" ? value : stringifyJson(value);
}

const plainJson = (json: string | null) => (json === null ? "" : inPlain(parseStored(json)));

function partText(part: MessagePart): string {
  if (part.type === "call") return `${part.tool} ${plainJson(part.arguments)}`;
  return "text" in part ? part.text : plainJson(part.value);
}

const LISTED_APART = ["pending_action", "messages", "tool_call_history", "tool_call_log", "raw"];

/** Where a quotation may come from. One that stands in several places is credited to the first. */
export function quotablesOf(
  guidance: Guidance[],
  call: Json | null,
  payload: JsonObject,
  content: ReviewContent,
): Quotable[] {
  const quotable = (source: Concern["source"], text: () => string): Quotable => ({ source, text });
  return [
    ...guidance.map(({ rule, text }) => quotable({ in: "guidance", name: rule }, () => maskText(text))),
    ...(call ? [quotable({ in: "call" }, () => inPlain(call))] : []),
    ...content.messages
      .map(({ parts }, index) => quotable({ in: "messages", index }, () => parts.map(partText).join("\n")))
      .reverse(),
    ...callsIn(content).map(({ tool, arguments: args, result, error }, index) =>
      quotable({ in: "calls", index }, () => [tool, ...[args, result, error].map(plainJson)].join(" ")),
    ),
    ...[...payload].flatMap(([name, value]) =>
      LISTED_APART.includes(name)
        ? []
        : quotable({ in: "payload", name: name.slice(0, 80) }, () => `${name}: ${inPlain(value)}`),
    ),
  ];
}

/** The same words and numbers in the same order. Letter case, spaces and punctuation may differ, as they do in any copy. */
function patternOf(quote: string): RegExp | null {
  const words = quote.replaceAll("\\n", " ").match(/\p{N}+(?:[.,]\p{N}+)*|[\p{L}\p{M}]+/gu) ?? [];
  if (words.join("").length < MIN_QUOTE_LENGTH) return null;
  const isNumber = (word?: string) => /^\p{N}/u.test(word ?? "");
  const between = (index: number) =>
    `[^\\p{L}\\p{N}]{${isNumber(words[index]) && isNumber(words[index + 1]) ? 1 : 0},12}`;
  const body = words.map(
    (word, index) => word.replaceAll(".", "\\.") + (index < words.length - 1 ? between(index) : ""),
  );
  // 450 is not a quotation of 4500 or of 450.75.
  const [start, end] = [isNumber(words[0]) ? "(?<!\\p{N}[.,]?)" : "", isNumber(words.at(-1)) ? "(?![.,]?\\p{N})" : ""];
  return new RegExp(start + body.join("") + end, "iu");
}

export function findQuotation(quote: string, quotables: Quotable[]): Omit<Concern, "text"> | null {
  const pattern = quote.length <= MAX_QUOTE_LENGTH ? patternOf(quote) : null;
  for (const { source, text } of pattern ? quotables : []) {
    const whole = text();
    const match = pattern?.exec(whole);
    if (match) return { source, excerpt: excerptOf(whole, [match.index, match.index + match[0].length]) };
  }
  return null;
}
