import { isRefusal } from "@/lib/base/errors";
import { isNonFinite } from "@/lib/base/json/non-finite";
import { mayHoldJson, type ParseOptions, parseJson } from "@/lib/base/json/parse";
import { isNumber, isObject, type Json, type JsonObject } from "@/lib/base/json/value";
import { memoize } from "@/lib/base/memoize";

/** What `risk_level`, `riskLevel` and `Risk Level` have in common. */
export const fold = (name: string): string => name.toLowerCase().replace(/[\s_-]/g, "");

const openingOf = memoize((letters) => new RegExp(`^[\\s_-]*[${letters}]`, "i"));

/** A value that names one thing from a fixed list, folded. Wide letters and a full stop do not matter either. */
export function wordOf(value: Json): string {
  const word = scalarText(value) ?? "";
  return word.length > 100 ? "" : fold(word.normalize("NFKC")).replace(/\.$/, "");
}

/** The members of an object that go by one of these names, however they are spelled. Nulls are left out. */
export function spellingsOf(object: JsonObject, ...names: string[]): [key: string, value: Json][] {
  const wanted = names.map(fold);
  // Folding every key of a very wide object is slow, and the first letter rules most of them out.
  const opening = openingOf(wanted.map((name) => name[0]).join(""));
  const found: [string, Json][] = [];
  for (const [key, value] of object) {
    if (value !== null && opening.test(key) && wanted.includes(fold(key))) found.push([key, value]);
  }
  return found;
}

/** The one member that counts for a name: its proper spelling, else the first other. */
export function entryOf(object: JsonObject, name: string): [key: string, value: Json | undefined] {
  const value = object.get(name) ?? undefined;
  return value === undefined ? (spellingsOf(object, name)[0] ?? [name, undefined]) : [name, value];
}

export const memberOf = (object: Json | undefined, ...names: string[]): Json | undefined =>
  isObject(object) ? spellingsOf(object, ...names)[0]?.[1] : undefined;

/** A string, or a number as it was written. NaN is no id and no amount. */
export const scalarText = (value: Json | undefined): string | undefined =>
  typeof value === "string" ? value : isNumber(value) && !isNonFinite(value) ? value.digits : undefined;

/** The list or object that a string holds as JSON. Any other value comes back as it is. */
export function unquote(value: Json, options?: ParseOptions): Json {
  if (typeof value !== "string" || !mayHoldJson(value)) return value;
  try {
    return parseJson(value, options);
  } catch (error) {
    if (isRefusal(error)) return value;
    throw error;
  }
}

/** Sets the value at a dotted path unless there is one. Objects on the way are copied, since `raw` shares them. */
export function fill(object: JsonObject, path: string, value: Json | undefined): boolean {
  if (value === undefined || value === null) return false;
  const [name = "", ...rest] = path.split(".");
  const [key, held] = entryOf(object, name);
  if (rest.length === 0) {
    if (held === undefined) object.set(key, value);
    return held === undefined;
  }
  const inner = unquote(held ?? new Map());
  if (!isObject(inner)) return false;
  const copy = new Map(inner);
  if (!fill(copy, rest.join("."), value)) return false;
  object.set(key, copy);
  return true;
}

/** Moves flat fields to their place in the nested format. One whose place is taken stays where it is. */
export function relocate(object: JsonObject, places: Record<string, string[]>, from = object): void {
  for (const [path, names] of Object.entries(places)) {
    const [key, value] = spellingsOf(from, ...names)[0] ?? [""];
    if (fill(object, path, value)) from.delete(key);
  }
}
