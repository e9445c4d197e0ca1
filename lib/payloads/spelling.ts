import { isRefusal } from "@/lib/errors";
import { parseJson } from "@/lib/json/parse";
import { isNumber, isObject, type Json, type JsonObject } from "@/lib/json/value";

/** What `risk_level`, `riskLevel` and `Risk Level` have in common. */
export const fold = (name: string): string => name.toLowerCase().replace(/[\s_-]/g, "");

/** The members of an object that go by one of these names, however they are spelled. Nulls are left out. */
export function spellingsOf(object: JsonObject, ...names: string[]): [key: string, value: Json][] {
  const wanted = names.map(fold);
  const found: [string, Json][] = [];
  for (const [key, value] of object) if (value !== null && wanted.includes(fold(key))) found.push([key, value]);
  return found;
}

export const memberOf = (object: Json | undefined, ...names: string[]): Json | undefined =>
  isObject(object) ? spellingsOf(object, ...names)[0]?.[1] : undefined;

/** A string, or a number as it was written. */
export const scalarText = (value: Json | undefined): string | undefined =>
  typeof value === "string" ? value : isNumber(value) ? value.digits : undefined;

/** The list or object that a string holds as JSON. Any other value comes back as it is. */
export function unquote(value: Json): Json {
  if (typeof value !== "string" || !/^\s*[[{]/.test(value)) return value;
  try {
    return parseJson(value);
  } catch (error) {
    if (isRefusal(error)) return value;
    throw error;
  }
}

/** Sets the value at a dotted path unless there is one. Objects on the way are copied, since `raw` shares them. */
export function fill(object: JsonObject, path: string, value: Json | undefined): boolean {
  if (value === undefined || value === null) return false;
  const [name = "", ...rest] = path.split(".");
  const [key, held] = spellingsOf(object, name)[0] ?? [name, undefined];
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
  const paths = new Map(Object.entries(places).flatMap(([path, names]) => names.map((name) => [fold(name), path])));
  for (const [key, value] of from) {
    const path = paths.get(fold(key));
    if (path && fill(object, path, value)) from.delete(key);
  }
}
