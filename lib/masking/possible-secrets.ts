// What may be a secret inside longer text. Every search starts at the head of a word or is bounded, and goes on from
// the end of what it found, which keeps it linear.

import { findInCommands, WORD } from "./commands";
import { KEY, KEY_BLOCK, SLACK_WEBHOOK, spansOf } from "./key-formats";
import { isPlainWord, isRandom, isSetting, isVariable, looksGenerated } from "./looks";
import { hintOfName, NAME_HINT, namesSecret } from "./names";
import type { Hint, Span } from "./types";

const SHORTEST_TEXT = 5;
const SHORTEST_KEY = 14;
const SHORTEST_RANDOM = 32;

/** The first group of each is the secret. Each is tried only on a text that holds its sign. */
const SHAPES: [sign: string, shape: RegExp][] = [
  ["hooks.slack", SLACK_WEBHOOK],
  ["@", /:\/\/([\w%+~-]{16,256})(?::[\w-]{0,20})?@/dg],
  ["@", /https?:\/\/((?=[a-z]{0,15}\d)[\w%+~-]{8,15})@/dgi],
  ["/bot", /\/bot\d{1,20}:([\w-]{1,100})/dg],
  ["/api/webhooks/", /\/api\/webhooks\/\d{1,30}\/([\w-]{1,200})/dg],
  ["@tcp(", /(?<!\S)\w{1,64}:(\S{1,256})@tcp\(/dg],
  [
    "",
    /\bidentified (?:with \w{1,40} )?by (?:password )?('(?:[^'\\]|\\.|''){1,1000}'|"[^"]{1,1000}"|[^\s;]{1,1000})/dgi,
  ],
  ["", /\bset password for \S{1,200} ?= ?('[^']{1,1000}')/dgi],
  [
    "",
    /\b(?:password|passwd|secret|token|api_key)\w{0,10}["`]?(?:, ?[\w"`]{1,64}){0,20}\)\s{0,8}values\s{0,8}\(([^\n]{1,16384})/dgi,
  ],
  ["login ", /\blogin \S{1,100}\s{1,20}password (\S{1,1000})/dg],
  [
    " is",
    /\b(?:pass(?:word|phrase|code)|secret|token|key)(?: (?:for|of|to|on)(?: [\w.@-]{1,64}){1,4}?)? is:? ((?=\S{0,64}?[\d$!@#%])\S{5,1000}[^\s.,])/dgi,
  ],
  ["pass:", /\bpass:(\S{1,1000})/dg],
  [":AA", /\d{8}:(AA[\w-]{30,40})/dg],
  [
    "://",
    /\/(?:reset|invit|verify|confirm|magic|token|hooks?|webhook)[\w-]{0,20}\/(?:[\w@-]{1,80}\/){0,4}([\w-]{20,512})/dgi,
  ],
];
/** All that follows a user's name in a URL. A password may hold anything, so it reaches to the last `@`. */
// A repetition with no bound can overflow the stack of the regular expression on a word of megabytes.
const AFTER_URL_USER = /:\/\/[^\s:/"']{0,256}:(?!\d{1,5}(?:[/?#,]|$))([^\s"]{1,1000000})/dg;
const BEARER = /\bbearer ([\w.~+/=-]{1,1000000})/dgi;
const LONG_WORD = new RegExp(String.raw`(?:^|[^\w+/-])([\w+/-]{${SHORTEST_RANDOM},512}={0,2})(?![\w+/-])`, "dg");
const PAIR =
  /\b(?:name|key)\\?["']?[:=] ?\\?["']?([\w.-]{1,100})\\?["']?(?:,|\s|\\n){1,40}\\?["']?(?:parameter)?value(?=\\?["']?[:=])/gi;

const HINT = new RegExp(NAME_HINT, "gi");
const NAME_CHARACTER = /[\w.-]/;
const REST_OF_NAME = /[\w.-]{0,1000000}/y;
const LONGEST_NAME = 100;
/** A text that names secrets more often than this is hidden from there on, which bounds the work on it. */
const MAX_NAMES = 100_000;
const SEPARATOR =
  /(?:\\{0,3}["'])?\]?([ \t]{0,8}(?:=>|:=|[=:])[ \t]{0,8}| (?:is|was|to):? |[ \t]{1,8}|>|\((?=["'])|(?<=["']), ?(?=["']))/y;
/** What a declaration puts between a name and its value, as in `password: string = "…"`. */
const TYPE =
  /\??:? {0,8}(?:Optional\[|&(?:'static )?)?(?:(?:secret)?str(?:ing)?|bytes|text|any|n?varchar2?(?:\(\w{1,5}\))?)[\]?]?(?: \| \w{1,10})?(?= {0,8}:?=)/iy;
/** The calls around a literal, as in `crypt('…')`. One that looks a secret up is given only its name. */
const CALLS = String.raw`(?:(?:new )?(?![\w.]{0,60}(?:[gG]et|[eE]nv|[rR]ead|[lL]oad|[fF]etch|input|prompt))[\w.:]{1,60}\( ?){0,3}`;
const QUOTED = new RegExp(String.raw`${CALLS}[bEfNru]?(\\{0,3}["'\x60])`, "y");
const VALUE = {
  word: new RegExp(WORD, "y"),
  token: /[\w+/=%.~-]{1,4096}/y,
  parameter: /[^\s&#"'<>]{1,4096}/y,
  property: /[^\s;]{1,4096}/y,
  line: /[^\r\n]{1,4096}/y,
  header: /(?:[^\r\n"'\\]|(?<==)\\?"[^"\r\n]{0,1000}"){1,4096}/y,
  element: /[^<]{1,4096}(?=<\/)/y,
  block: /[|>][+-]?(?:\r?\n[ \t]+[^\r\n]{1,4096}){1,200}/y,
};

/** Each search below needs one of these, and most texts have none. */
const ANY_SIGN = new RegExp(`${NAME_HINT}|://|hook|identified|@tcp|\\d:AA`, "i");

interface Name {
  word: string;
  index: number;
}

function matchAt(pattern: RegExp, text: string, index: number): RegExpExecArray | null {
  pattern.lastIndex = index;
  return pattern.exec(text);
}

/** Up to the quote that closes `quote`, or as far as a secret can reach if none does. */
function endOfQuoted(text: string, start: number, quote: string): number {
  const limit = Math.min(text.length, start + 16_384);
  for (let at = start; at < limit; at++) {
    if (text.startsWith("'\\''", at)) at += 3;
    else if (text.startsWith(quote + quote, at) && at > start) at += 2 * quote.length - 1;
    else if (text.startsWith(quote, at)) return at;
    else if (text.charAt(at) === "\\") at++;
  }
  return limit;
}

/** How far a value without quotes reaches depends on what it is written in. */
function patternFor(text: string, name: Name, separator: string, start: number): RegExp {
  const before = text.slice(Math.max(0, name.index - 40), name.index);
  if (separator === ">") return VALUE.element;
  if (separator === "=" && /[?&#]$/.test(before)) return VALUE.parameter;
  if (separator === "=" && before.endsWith(";")) return VALUE.property;
  if (/[:=]/.test(separator) && /(?:cookie|authorization)$/i.test(name.word)) return VALUE.header;
  if (!/[:=]\s/.test(separator)) return VALUE.word;
  if (matchAt(VALUE.block, text, start)) return VALUE.block;
  if (/(?:^|\n)[ \t-]*$/.test(before)) return VALUE.line;
  return /["']$/.test(before) ? VALUE.header : VALUE.word;
}

/** Where nothing assigns it, only its look or its place tells "password hunter2" from "password policy". */
function isValueInProse(name: string, hint: Hint, separator: string, value: string): boolean {
  const word = value.replace(/[.,;:!?)]+$/, "");
  if (name.startsWith("-")) return !value.startsWith("-");
  if (isSetting(word) || /^\d{1,2}$/.test(word)) return false;
  if (/^\d{4,}$/.test(word) && hint === "password") return true;
  if (separator.includes(":")) return hint !== "likely" || /[_-]/.test(name) || !isPlainWord(word) || word.length > 12;
  if (hint === "pin") return /^\d{3,}$/.test(word);
  if (!separator.trim())
    return name.includes("_") || /^requirepass$/i.test(name) ? word.length >= 8 : looksGenerated(word);
  if (!isPlainWord(word)) return word.length >= 4;
  return (
    hint === "password" &&
    separator !== " to " &&
    !word.endsWith("ed") &&
    /\.$|^$/.test(value.slice(word.length)) &&
    word.length >= 6
  );
}

/** The value that follows a name which ends at `from`, if that may be a secret. */
function valueAfter(text: string, name: Name, hint: Hint): Span | undefined {
  const nameEnd = name.index + name.word.length;
  const from = nameEnd + (matchAt(TYPE, text, nameEnd)?.[0].length ?? 0);
  const [joint, separator = ""] = matchAt(SEPARATOR, text, from) ?? [];
  if (!joint) return undefined;
  // Part of a URL or a resource name, such as arn:…:secret:billing.
  if (separator === ":" && /[:/]/.test(text.charAt(name.index - 1))) return undefined;

  const [opening = "", quote] = matchAt(QUOTED, text, from + joint.length) ?? [];
  const start = from + joint.length + opening.length;
  // In `"type": "password", "label": …` nothing is assigned, and in `set("password", "…")` it is.
  if (
    quote &&
    separator.startsWith(",") &&
    !/[([]\\{0,3}["']$/.test(text.slice(Math.max(0, name.index - 5), name.index))
  )
    return undefined;
  if (hint === "faint") {
    const [word = ""] = matchAt(VALUE.token, text, start) ?? [];
    const isInLink = separator === "=" && (/(?:sig|signature)$/i.test(name.word) || /^[a-z]{12,}$/i.test(word));
    return /[=:]/.test(separator) && word.length >= 8 && (isInLink || looksGenerated(word))
      ? [start, start + word.length]
      : undefined;
  }
  const pattern = quote ? undefined : patternFor(text, name, separator, start);
  const end = pattern
    ? start + (matchAt(pattern, text, start)?.[0].length ?? 0)
    : endOfQuoted(text, start, quote ?? "");
  const value = text.slice(start, end);

  if (!value || isVariable(value) || /^(?:true|false|null|none|[[{]|=.*)[,;}]?$/i.test(value)) return undefined;
  if (quote) return separator.startsWith(",") && hintOfName(value) !== "none" ? undefined : [start, end];
  // Source code that fetches a secret, or the path of a file that holds one.
  if (/^[a-z_.]{3,100}[([]/i.test(value) && separator.endsWith(" ")) return undefined;
  if (/^[.~]?\/[a-z_./-]+$/.test(value)) return undefined;
  if (separator.includes("=") || separator === ">") return [start, end];
  if (!isValueInProse(name.word, hint, separator, value)) return undefined;
  // A full stop here ends the sentence.
  return [start, end - Number(value.endsWith(".") && pattern === VALUE.word && !name.word.startsWith("-"))];
}

/** The whole word around a hint. */
function nameAround(text: string, hint: RegExpExecArray): Name {
  const end = hint.index + (matchAt(REST_OF_NAME, text, hint.index)?.[0].length ?? 0);
  let index = hint.index;
  while (index > end - LONGEST_NAME && NAME_CHARACTER.test(text.charAt(index - 1))) index--;
  // The letter of an escaped line break is not part of it.
  if (index < hint.index && text.charAt(index - 1) === "\\") index++;
  return { word: text.slice(index, end), index };
}

function findNamed(text: string): Span[] {
  const spans: Span[] = [];
  let names = 0;
  for (let found = matchAt(HINT, text, 0); found; found = HINT.exec(text)) {
    if (++names > MAX_NAMES) return [...spans, [found.index, text.length]];
    const name = nameAround(text, found);
    const hint = name.word.endsWith(".") ? "none" : hintOfName(name.word);
    const span = (namesSecret(hint) || hint === "faint") && valueAfter(text, name, hint);
    if (span) spans.push(span);
    HINT.lastIndex = span ? span[1] : name.index + name.word.length;
  }
  if (!/value/i.test(text)) return spans;
  for (const pair of text.matchAll(PAIR)) {
    const span =
      namesSecret(hintOfName(pair[1] ?? "")) && valueAfter(text, { word: pair[0], index: pair.index }, "key");
    if (span) spans.push(span);
  }
  return spans;
}

const findUrlPasswords = (text: string): Span[] =>
  spansOf(AFTER_URL_USER, text).flatMap(([start, end]): Span[] => {
    const length = text.slice(start, end).lastIndexOf("@");
    return length > 0 ? [[start, start + length]] : [];
  });

/** All of a block, whatever it holds, and to the end of the text if it was cut short. */
function findPrivateKeys(text: string): Span[] {
  const spans: Span[] = [];
  for (let block = matchAt(KEY_BLOCK, text, 0); block; block = KEY_BLOCK.exec(text)) {
    const start = KEY_BLOCK.lastIndex;
    const end = text.indexOf("-----END ", start);
    KEY_BLOCK.lastIndex = end < 0 ? text.length : end;
    if (KEY_BLOCK.lastIndex > start) spans.push([start, KEY_BLOCK.lastIndex]);
  }
  return spans;
}

/** Leaves the quotes of a quoted word in view, so that the secret itself is what is looked for elsewhere. */
const unquoted = (text: string, [start, end]: Span): Span =>
  end - start > 2 && `"'`.includes(text.charAt(start)) && text.charAt(start) === text.charAt(end - 1)
    ? [start + 1, end - 1]
    : [start, end];

const isUnknownKey = (word: string): boolean => isRandom(word) && /[\d+/]/.test(word) && !/^0x[\da-f]{40}$/i.test(word);

/** With `random`, a long random word counts though nothing names it. */
export function findPossibleSecrets(text: string, { random = true } = {}): Span[] {
  if (text.length < SHORTEST_TEXT) return [];
  const found = [findInCommands(text)];
  if (random && text.length >= SHORTEST_RANDOM) found.push(spansOf(LONG_WORD, text, isUnknownKey));
  if (text.length >= SHORTEST_KEY) found.push(spansOf(KEY, text));
  if (ANY_SIGN.test(text)) {
    for (const [sign, shape] of SHAPES) if (text.includes(sign)) found.push(spansOf(shape, text));
    if (text.includes("@")) found.push(findUrlPasswords(text));
    found.push(spansOf(BEARER, text, (word) => word.length >= 6 && !isPlainWord(word)));
    found.push(findNamed(text), findPrivateKeys(text));
  }
  const all: Span[] = [];
  for (const spans of found) for (const span of spans) all.push(unquoted(text, span));
  return all;
}
