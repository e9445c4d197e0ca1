import { type Moment, takeMoments } from "./dates";
import { amountOf, NUMBER_WORDS, SCALES } from "./numbers";

export interface Quantity {
  written: string;
  amount: string;
  /** The words on either side, in lower case: `step` 3, 30 `seconds`, 80 `%`. */
  label: string;
  unit: string;
}

/** What a text names that can be looked up. */
export interface Mentions {
  quantities: Quantity[];
  /** Names that code would use: `ord_8841`, `B-220`, `billing.refund`, an address or a path. */
  ids: string[];
  moments: Moment[];
}

// Scripts that put no spaces between words would otherwise glue a number to its sentence.
const PIECE = String.raw`[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}\d]+`;
const TOKEN = new RegExp(
  String.raw`${PIECE}(?:(?:_+|[-./@#]|:\/\/|(?<=(?<![\p{L}\d_.-])\d{1,3}),(?=\d{3}(?!\d)))${PIECE})*|[%;]|[.,](?= )`,
  "gu",
);
const NUMERAL = /^(\d+(?:,\d{3})*(?:\.\d+)?)(st|nd|rd|th|[kmgt]i?b|ms|secs?|mins?|hrs?|kg|km|usd|eur|gbp|[smhdkx])?$/;
const ABBREVIATION = /^(\p{L}\.)+\p{L}$/u;
/** Longer than this, it is data that nobody reads as a number or a name. */
const MAX_TOKEN_LENGTH = 2_000;

/** Wide digits become plain ones, typographic dashes and spaces too, and invisible characters go. */
export const plain = (text: string): string =>
  text
    .normalize("NFKC")
    .replace(/\p{Cf}/gu, "")
    .replace(/[‐-–−]/g, "-")
    .replace(/[‘’]/g, "'");

/** Splits `30-day`, `39-52` and `and/or` into their words. An id such as `batch-3` stays whole. */
function wordsOf(token: string): string[] {
  const parts = token.split(/[-/]/);
  const isWord = (part: string) => /^\p{L}+$/u.test(part);
  const isNumeral = (part = "") => NUMERAL.test(part.toLowerCase());
  const isRange = parts.length === 2 && parts.every((part) => isNumeral(part));
  const isPhrase = parts.every((part, index) => isWord(part) || (index === 0 && isNumeral(part)));
  return isRange || isPhrase ? parts : [token];
}

/** Reads a run of number words such as "two hundred fifty". Gives its value and the index after it. */
function spelledAt(words: string[], start: number): [value: number, end: number] {
  let [total, group, end] = [0, 0, start];
  for (; end < words.length; end++) {
    const word = words[end] ?? "";
    const [small, scale] = [NUMBER_WORDS.get(word), SCALES.get(word)];
    const open = end === start || group % 100 === 0 || (group % 100 >= 20 && group % 10 === 0 && (small ?? 10) < 10);
    if (small !== undefined && open) group += small;
    else if (scale === 2) group *= 100;
    else if (scale) [total, group] = [total + group * 10 ** scale, 0];
    else if (word !== "and" || !SCALES.has(words[end - 1] ?? "") || !NUMBER_WORDS.has(words[end + 1] ?? "")) break;
  }
  return [total + group, end];
}

export function mentionsIn(text: string): Mentions {
  const { moments, rest } = takeMoments(plain(text));
  const tokens = (rest.match(TOKEN) ?? []).filter(({ length }) => length <= MAX_TOKEN_LENGTH).flatMap(wordsOf);
  const words = tokens.map((token) => token.toLowerCase());
  const mentions: Mentions = { quantities: [], ids: [], moments };
  for (let at = 0; at < words.length; at++) {
    const [word = "", written = "", label = ""] = [words[at], tokens[at], words[at - 1]];
    const [, digits, suffix] = NUMERAL.exec(word) ?? [];
    if (digits) {
      const unit = suffix ?? words[at + 1] ?? "";
      mentions.quantities.push({ written, amount: amountOf(digits, SCALES.get(unit)), label, unit });
    } else if (NUMBER_WORDS.has(word)) {
      const [value, end] = spelledAt(words, at);
      const amount = amountOf(String(value));
      mentions.quantities.push({ written: tokens.slice(at, end).join(" "), amount, label, unit: words[end] ?? "" });
      at = end - 1;
    } else if (word.length > 1 && /[\d_.@#]/.test(word) && !ABBREVIATION.test(word)) mentions.ids.push(written);
  }
  return mentions;
}
