import { truncate } from "@/lib/base/text";
import { EXAMPLE_WORDS } from "@/prompts/prompt";
import { isSameMoment } from "./dates";
import type { Facts } from "./facts";
import { mentionsIn, plain, type Quantity } from "./mentions";
import { amountOf, durationOf } from "./numbers";

/** True if `name` stands in `text` as a whole: `ord_5` is not in `ord_50`, nor `example.com` in `example.com.test`. */
export function hasName(text: string, name: string): boolean {
  for (let at = name ? text.indexOf(name) : -1; at >= 0; at = text.indexOf(name, at + 1)) {
    const [before, after] = [text.slice(Math.max(0, at - 2), at), text.slice(at + name.length, at + name.length + 2)];
    if (!/[a-z\d][-_]?$|\d\.$/.test(before) && !/^[-_.]?[a-z\d]/.test(after)) return true;
  }
  return false;
}

/** "Order 8841" may stand for `ord_8841`. A bare 8841 may not. */
const isPartOfId = ({ amount, label }: Quantity, facts: Facts) =>
  [...(facts.numbered.get(amount) ?? [])].some((letters) => label.startsWith(letters));

function isKnownQuantity(quantity: Quantity, facts: Facts): boolean {
  const { written, amount, unit } = quantity;
  // "One" is as often a pronoun as a number.
  if (/^(one|zero)$/i.test(written)) return true;
  const share = /^(%|percent)$/.test(unit) ? amountOf(amount, -2) : null;
  return [amount, share, durationOf(amount, unit)].some((value) => value && facts.amounts.has(value));
}

function isKnownId(written: string, facts: Facts): boolean {
  const id = written.toLowerCase();
  const spellings = [id, id.replace(/(?<=[a-z])[-#]?(?=\d+$)/, " "), id.replace(/^v(?=\d)/, "")];
  return facts.ids.has(id) || spellings.some((name) => hasName(facts.text, name));
}

/** Drops the 1. and (2) that number a reply's own points, as long as they count up from 1. */
function withoutNumbering(text: string): string {
  let next = 1;
  return text.replace(/(?<=^|\n|[.:;,] | and )\(?(\d)[.)](?= )/g, (mark, digit) => {
    if (Number(digit) !== next) return mark;
    next++;
    return ";";
  });
}

export const wordsOnly = (text: string) => ` ${text.replace(/[^\p{L}\d]+/gu, " ").trim()} `;

function misquotes(text: string, facts: Facts): string[] {
  const quotes = Array.from(text.matchAll(/["“`]([^"“”`]+)["”`]/g), ([, quoted = ""]) => quoted);
  const source = quotes.length ? wordsOnly(facts.text) : "";
  const isKnown = (part: string) => !/\p{L}/u.test(part) || source.includes(wordsOnly(part.toLowerCase()));
  return quotes.filter((quoted) => !plain(quoted).split("...").every(isKnown));
}

/** Each number, date, id, step, quotation or borrowed word in `text` that the facts do not hold, such as "The number 50". */
export function inventionsIn(text: string, facts: Facts): string[] {
  const { quantities, ids, moments } = mentionsIn(withoutNumbering(text));
  const found = [
    ...quantities.flatMap((quantity) => {
      if (isPartOfId(quantity, facts)) return [];
      if (quantity.label === "step") return facts.steps.has(quantity.amount) ? [] : `Step ${quantity.written}`;
      return isKnownQuantity(quantity, facts) ? [] : `The number ${quantity.written}`;
    }),
    ...moments
      .filter((said) => !facts.moments.some((known) => isSameMoment(said, known)))
      .filter(({ written }) => !facts.text.includes(written.toLowerCase()))
      .map(({ sort, written }) => `The ${sort} ${written}`),
    ...ids.filter((id) => !isKnownId(id, facts)).map((id) => `The name ${id}`),
    ...EXAMPLE_WORDS.filter((word) => new RegExp(`\\b${word}s?\\b`, "i").test(text) && !facts.text.includes(word)).map(
      (word) => `The example's word “${word}”`,
    ),
    ...misquotes(text, facts).map((quoted) => `The quotation “${quoted}”`),
  ];
  return [...new Set(found)].map((invention) => truncate(invention, 120));
}
