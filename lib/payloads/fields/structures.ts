import { z } from "zod";
import { isObject, isSame, type Json, type JsonObject } from "@/lib/base/json/value";
import { type Findings, MAX_ITEMS } from "./findings";
import { type Field, isBlank, type Read, text, type ValueOf } from "./read-fields";
import { fold, unquote } from "./spelling";

/** Reads one value. One that is unreadable is stored as posted, and reported. */
function readField<T>(field: Field<T>, posted: Json, pointer: string, findings: Findings): Read<T> {
  const read = field.read(posted, pointer, findings);
  if (read) return read;
  findings.flaw(pointer, `Expected ${field.expected}`);
  findings.other.push([pointer, posted]);
  return [posted, field.absent];
}

const isBrokenJson = (value: Json) => typeof value === "string" && /^\s*(\[\s*["{]|\{\s*")/.test(value);

function itemsOf(posted: Json): Json[] | undefined {
  const value = unquote(posted);
  if (Array.isArray(value)) return value;
  if (isBlank(value) || (isObject(value) && value.size === 0)) return [];
  // Models and PowerShell both write a list of one as the item itself.
  return isObject(value) || (typeof value === "string" && !isBrokenJson(value)) ? [value] : undefined;
}

export function list<T>(item: Field<T>, description: string, max?: number): Field<NonNullable<T>[]> {
  const schema = z.array(item.schema);
  return {
    schema: (max ? schema.max(max) : schema).describe(description),
    expected: max ? `a list of at most ${max}` : "a list",
    absent: [],
    read(posted, pointer, findings) {
      const items = itemsOf(posted);
      if (!items || (max && items.length > max)) return undefined;
      if (!findings.admit(items.length)) {
        findings.flaw(pointer, `Too long to read: the lists of a payload may hold ${MAX_ITEMS} items in all`);
        return undefined;
      }
      const values: NonNullable<T>[] = [];
      const normalised = items.map((entry, index) => {
        const [stored, value] = readField(item, entry, `${pointer}/${index}`, findings);
        if (value !== item.absent && value !== null && value !== undefined) values.push(value);
        return stored;
      });
      return [normalised.every((stored, index) => stored === items[index]) ? items : normalised, values];
    },
  };
}

export const texts = (description: string) => list(text("One item."), description);

export type Shape = Record<string, Field<unknown>>;
export type Values<S extends Shape> = { [Name in keyof S]: ValueOf<S[Name]> };

interface Spellings<S extends Shape> {
  /** Other names for a field. Letter case and underscores never matter. */
  also?: { [Name in keyof S]?: string[] };
  /** The field that is meant when text or a list stands in for the whole object. */
  short?: keyof S & string;
}

export interface RecordField<T> extends Field<T> {
  schema: z.ZodObject;
  readObject(posted: JsonObject, pointer: string, findings: Findings): [JsonObject, T];
}

/** For a key, the member that takes its place, or null if it is dropped. */
type Changes = Map<string, [name: string, value: Json] | null>;

function withChanges(object: JsonObject, changes: Changes): JsonObject {
  const changed: JsonObject = new Map();
  object.forEach((value, key) => {
    const change = changes.get(key);
    if (change === undefined) changed.set(key, value);
    else if (change) changed.set(...change);
  });
  return changed;
}

/** An object with named fields. Unknown ones are kept, and so is a second spelling that says something else. */
export function record<S extends Shape>(shape: S, { also, short }: Spellings<S> = {}): RecordField<Values<S>> {
  const fields = Object.entries(shape);
  const names = new Map([
    ...fields.flatMap(([name]) => (also?.[name] ?? []).map((alias) => [fold(alias), name] as const)),
    ...fields.map(([name]) => [fold(name), name] as const),
  ]);
  const absent = Object.fromEntries(fields.map(([name, field]) => [name, field.absent])) as Values<S>;
  const needed = fields.filter(([, field]) => field.required).map(([name]) => name);

  /** The field that each known key names, and the key that is read for each field: one with a value, and its proper name first. */
  function chooseKeys(posted: JsonObject) {
    const known = new Map<string, string>();
    const chosen = new Map<string, string>();
    const rank = (key: string, name: string) => (posted.get(key) === null ? 0 : 2) + (key === name ? 1 : 0);
    for (const key of posted.keys()) {
      const name = Object.hasOwn(shape, key) ? key : names.get(fold(key));
      if (!name) continue;
      known.set(key, name);
      const held = chosen.get(name);
      if (held === undefined || rank(key, name) > rank(held, name)) chosen.set(name, key);
    }
    return { known, chosen };
  }

  /** An object that needs no normalising is given back, and not copied. */
  function readObject(posted: JsonObject, pointer: string, findings: Findings): [JsonObject, Values<S>] {
    const { known, chosen } = chooseKeys(posted);
    const changes: Changes = new Map();
    const values: Record<string, unknown> = { ...absent };
    posted.forEach((value, key) => {
      const name = known.get(key) ?? "";
      const [field, chosenKey] = [shape[name], chosen.get(name)];
      if (field && key === chosenKey) {
        const [stored, read] = readField(field, value, `${pointer}/${name}`, findings);
        if (key !== name || stored !== value) changes.set(key, [name, stored]);
        values[name] = read;
      } else if (chosenKey === undefined || (value !== null && !isSame(value, posted.get(chosenKey)))) {
        findings.other.push([pointer, value, key]);
      } else changes.set(key, null);
    });
    const normalised = changes.size ? withChanges(posted, changes) : posted;
    for (const name of needed) if (isBlank(normalised.get(name))) findings.flaw(`${pointer}/${name}`, "Required");
    return [normalised, values as Values<S>];
  }

  return {
    schema: z.object(
      Object.fromEntries(
        fields.map(([name, field]) => [name, field.required ? field.schema : field.schema.optional()]),
      ),
    ),
    expected: "an object",
    absent,
    readObject,
    read(posted, pointer, findings) {
      const value = unquote(posted);
      if (isObject(value)) return readObject(value, pointer, findings);
      if (isBlank(value) || (Array.isArray(value) && value.length === 0)) return [null, absent];
      if (!short || isBrokenJson(value) || (typeof value !== "string" && !Array.isArray(value))) return undefined;
      return readObject(new Map([[short, value]]), pointer, findings);
    },
  };
}
