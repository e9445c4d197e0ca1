import { DateTime } from "luxon";
import type { Excerpt } from "@/db/types";

const AROUND = 160;
/** A text can hold a value a million times inside longer words. Past this many, the search of that text gives up. */
const MAX_MISSES = 200;

const isWordCharacter = (character = " ") =>
  /[\p{Script=Latin}\p{Script=Cyrillic}\p{Script=Greek}\p{N}_]/u.test(character);
const isDigit = (character = " ") => /\d/.test(character);

/** `7` is not in `17`, `7.5`, `1,700` or `ord_7`. In JSON text, the `n` of a line break is no letter. */
function standsAlone(text: string, start: number, end: number): boolean {
  const [before, after] = [text[start - 1], text[end]];
  const isEscape = text[start - 2] === "\\" && "nrt".includes(before ?? " ");
  if (isWordCharacter(text[start]) && isWordCharacter(before) && !isEscape) return false;
  if (isWordCharacter(text[end - 1]) && isWordCharacter(after)) return false;
  const continues = (mark = " ", digit = " ") => ".,:/-".includes(mark) && isDigit(digit);
  if (isDigit(text[start]) && continues(before, text[start - 2])) return false;
  return !(isDigit(text[end - 1]) && continues(after, text[end + 1]));
}

/** Lower case with every character in its place, which `toLowerCase` alone does not promise for a dotted capital I. */
export const lowered = (text: string): string => text.replaceAll("İ", "i").toLowerCase();

/** Where one of the spellings stands in `text` as a whole. All are in lower case. */
export function findWhole(
  text: string,
  spellings: string[],
  counts = (_at: number) => true,
): [start: number, end: number] | null {
  for (const spelling of spellings) {
    let at = text.indexOf(spelling);
    for (let misses = 0; at >= 0 && misses < MAX_MISSES; misses++) {
      if (standsAlone(text, at, at + spelling.length) && counts(at)) return [at, at + spelling.length];
      at = text.indexOf(spelling, at + 1);
    }
  }
  return null;
}

/** A date as it is spoken in English, which leaves the year out. */
function daysOf(iso: string): string[] {
  const date = DateTime.fromISO(iso, { locale: "en" });
  if (!date.isValid) return [];
  const [month, day] = [date.toFormat("LLLL").toLowerCase(), date.day];
  return ["", "st", "nd", "rd", "th"].flatMap((end) => [`${month} ${day}${end}`, `${day}${end} ${month}`]);
}

/** How a value may be written elsewhere: `1200.5` as `1,200.50`, and `basic_economy` as `basic economy`. */
export function spellingsOf(value: string): string[] {
  const text = lowered(value);
  if (/^\d{4}-\d\d-\d\d$/.test(text)) return [text, ...daysOf(text)];
  const [, whole, fraction = ""] = /^(-?(?:0|[1-9]\d{0,14}))(?:\.(\d{0,15}?)0*)?$/.exec(text) ?? [];
  if (whole === undefined)
    return [
      ...new Set([text, JSON.stringify(text).slice(1, -1), text.replaceAll("_", " "), text.replaceAll("_", "-")]),
    ];
  const grouped = whole.replace(/\B(?=(\d{3})+$)/g, ",");
  const ends = [fraction && `.${fraction}`, `.${fraction.padEnd(1, "0")}`, `.${fraction.padEnd(2, "0")}`];
  return [...new Set([text, ...ends.flatMap((end) => [whole + end, grouped + end])])];
}

export function excerptOf(text: string, [start, end]: [number, number]): Excerpt {
  const [from, to] = [Math.max(0, start - AROUND), end + AROUND];
  return [
    `${from > 0 ? "…" : ""}${text.slice(from, start).toWellFormed()}`,
    text.slice(start, end),
    `${text.slice(end, to).toWellFormed()}${to < text.length ? "…" : ""}`,
  ];
}
