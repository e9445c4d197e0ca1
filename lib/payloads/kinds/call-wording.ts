// A call in a few words, for its title and its template summary.
import { stringifyJson } from "@/lib/base/json/stringify";
import { type Json, type JsonObject, sizeOf } from "@/lib/base/json/value";
import { plural } from "@/lib/base/text";
import { scalarText } from "@/lib/payloads/fields/spelling";
import { MAX_TITLE_LENGTH, named, oneLine, quoteEnds, wordsOfName } from "@/lib/payloads/fields/wording";

/** These speak for themselves, so a title leaves their names out. */
const COMMAND = /^(?:command|cmd|sql|query|statement|script)$/;
const PLACE = /^(?:path|file|filename|url)$/;
const AMOUNT = /^(?:amount|total|sum|price)$/;
const ID = /^(?:id|number|ref|reference|sku|key)$/;

type Argument = [key: string, value: Json];

const lastWord = (key: string) => wordsOfName(key).at(-1) ?? "";

/** Commands, places and amounts tell calls apart best, then ids, other plain values, structures, and last switches. */
function weight([key, value]: Argument): number {
  if (!scalarText(value)) return sizeOf(value) ? 5 : 6;
  if (wordsOfName(key).some((word) => word === "amount")) return 2;
  const rank = [COMMAND, PLACE, AMOUNT, ID].findIndex((names) => names.test(lastWord(key)));
  return rank < 0 ? 4 : rank;
}

/** Of a very wide call, only the first arguments are weighed. */
const MAX_WEIGHED = 200;

function mainArguments(args: JsonObject, count: number): Argument[] {
  const weighed: [number, Argument][] = [];
  for (const argument of args) if (weighed.push([weight(argument), argument]) >= MAX_WEIGHED) break;
  return weighed
    .sort(([a], [b]) => a - b)
    .slice(0, count)
    .map(([, argument]) => argument);
}

function brief(value: Json, length: number): string {
  const size = sizeOf(value);
  const counted = plural(size, Array.isArray(value) ? "item" : "field");
  if (size > length) return counted;
  const written = scalarText(value) || stringifyJson(value);
  return size && written.length > length ? counted : oneLine(written, length);
}

/** Paths differ at their ends. */
function endOfPath(path: string, length: number): string {
  if (path.length <= length) return oneLine(path, length);
  const end = path.slice(1 - length);
  return oneLine(`…${end.slice(Math.max(0, end.search(/[/\\]/))).toWellFormed()}`, length);
}

/** A currency goes with the amount that is named just that, and takes no place of its own. */
function currencyOf(args: JsonObject): string | undefined {
  const currency = scalarText(args.get("currency"));
  return scalarText(args.get("amount")) && /^[a-z]{3}$/i.test(currency ?? "") ? currency : undefined;
}

function titlePart([key, value]: Argument, isFirst: boolean, args: JsonObject): string {
  const [text, word] = [scalarText(value), lastWord(key)];
  if (text && isFirst && COMMAND.test(word)) return brief(value, 80);
  if (text && isFirst && PLACE.test(word)) return word === "url" ? brief(value, 80) : endOfPath(text, 44);
  // An id with letters in it is recognised without its name, and a number is not.
  if (text && ID.test(word) && /[a-z]/i.test(text)) return brief(value, 40);
  if (key === "amount" && currencyOf(args)) return `${brief(value, 40)} ${currencyOf(args)}`;
  return `${oneLine(key, 24)}: ${brief(value, args.size === 1 ? 80 : 40)}`;
}

/** The tool, then the arguments that tell this call from others, as many as fit. */
export function callTitle(tool: string, args: JsonObject): string {
  const lead = oneLine(tool, 64);
  const room = MAX_TITLE_LENGTH - lead.length - " · , +9999999 more".length;
  const hasCurrency = currencyOf(args) !== undefined;
  const main = mainArguments(args, 4).filter(([key]) => !(hasCurrency && key === "currency"));
  const shown: string[] = [];
  let left = args.size;
  for (const argument of main.slice(0, 3)) {
    const part = oneLine(titlePart(argument, shown.length === 0, args), room);
    if ([...shown, part].join(", ").length > room) continue;
    shown.push(part);
    left -= hasCurrency && argument[0] === "amount" ? 2 : 1;
  }
  if (left > 0) shown.push(`+${left} more`);
  return shown.length ? `${lead} · ${shown.join(", ")}` : lead;
}

const SUMMARIZED = 6;
const VALUES_ROOM = 420;

function valueInWords(value: Json, length: number): string {
  const text = typeof value === "string" ? value : brief(value, 120);
  const isPlain = typeof value === "string" ? named(text) === text : !/^[[{]/.test(text);
  return isPlain ? text : quoteEnds(text, length);
}

/** Completes "The agent asks to run a tool": the call's main values, and how many it leaves out. */
export function withValues(args: JsonObject): string {
  const shown: string[] = [];
  for (const [key, value] of mainArguments(args, SUMMARIZED)) {
    const part = `${named(oneLine(key, 40))} ${valueInWords(value, shown.length ? 120 : 200)}`;
    if ([...shown, part].join(", ").length <= VALUES_ROOM) shown.push(part);
  }
  const left = args.size - shown.length;
  return shown.length ? ` with ${shown.join(", ")}${left ? ` and ${plural(left, "more argument")}` : ""}` : "";
}
