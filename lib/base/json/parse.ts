import { Refusal } from "@/lib/base/errors";
import { MAX_VALUES } from "@/lib/base/limits";
import { formatCount } from "@/lib/base/text";
import { toPointer } from "./pointer";
import { Scanner } from "./scanner";
import type { Json, JsonObject } from "./value";

export const MAX_DEPTH = 100;

export interface ParseOptions {
  /** Called with the pointer of each repeated key, whose last value is kept. Without it, a repeated key is refused. */
  onDuplicate?: (pointer: string) => void;
  /** Reads Python's bare `NaN`, `Infinity` and `-Infinity` as numbers. `quoteNonFinite` makes the result JSON again. */
  nonFinite?: boolean;
  maxDepth?: number;
  maxValues?: number;
}

/** True if a string opens and closes as a list or an object does. */
export const mayHoldJson = (text: string): boolean => /^\s*[[{]/.test(text) && /[\]}]/.test(text.trimEnd().slice(-1));

/** One for each comma and each opening bracket that is not closed at once: no fewer than a parse would find inside. */
function countQuotedValues(text: string, most: number): number {
  const opening = /,|[[{](?![\]}])/g;
  let count = 0;
  while (count <= most && opening.test(text)) count++;
  return count;
}

/**
 * Reads strict JSON without loss. Refuses with `invalid_json`, giving the position, with `too_deep` or with `too_large`.
 * JSON inside a string counts toward the limit on values, so that whatever reads it later is bounded too.
 */
export function parseJson(text: string, options: ParseOptions = {}): Json {
  const { onDuplicate, nonFinite = false, maxDepth = MAX_DEPTH, maxValues = MAX_VALUES } = options;
  const scanner = new Scanner(text);
  const path: (string | number)[] = [];
  let room = maxValues;

  function count(values: number): void {
    room -= values;
    if (room >= 0) return;
    const limit = formatCount(maxValues);
    throw new Refusal("too_large", `The JSON holds more than ${limit} values, counting those of JSON inside strings.`);
  }

  function readValue(): Json {
    count(1);
    const next = scanner.peek();
    if (next === '"') return readString();
    if (next === "{" || next === "[") {
      if (path.length >= maxDepth)
        throw new Refusal("too_deep", `The JSON is nested more than ${maxDepth} levels deep.`);
      scanner.take(next);
      return next === "{" ? readObject() : readArray();
    }
    const digits = scanner.takeDigits(nonFinite);
    if (digits !== undefined) return { digits };
    if (scanner.take("true")) return true;
    if (scanner.take("false")) return false;
    if (scanner.take("null")) return null;
    throw scanner.unexpected("a value is expected");
  }

  function readString(): string {
    const value = scanner.takeString();
    if (room !== Infinity && mayHoldJson(value)) count(countQuotedValues(value, room));
    return value;
  }

  function readMember(key: string | number): Json {
    path.push(key);
    const value = readValue();
    path.pop();
    return value;
  }

  /** Takes what follows a member, and says whether another comes. */
  function hasMore(closing: string): boolean {
    if (scanner.take(",")) return true;
    if (scanner.take(closing)) return false;
    throw scanner.unexpected(scanner.peek() === undefined ? `a closing ${closing} is expected` : "a comma is expected");
  }

  function readArray(): Json[] {
    const items: Json[] = [];
    if (scanner.take("]")) return items;
    do items.push(readMember(items.length));
    while (hasMore("]"));
    return items;
  }

  function readObject(): JsonObject {
    const object: JsonObject = new Map();
    if (scanner.take("}")) return object;
    do {
      if (scanner.peek() !== '"') throw scanner.unexpected("a field name in double quotes is expected");
      const start = scanner.position;
      const key = scanner.takeString();
      if (object.has(key)) {
        const pointer = toPointer([...path, key]);
        if (!onDuplicate) throw scanner.refusal("a key is repeated", start, pointer);
        onDuplicate(pointer);
      }
      if (!scanner.take(":")) throw scanner.unexpected("a colon is expected");
      object.set(key, readMember(key));
    } while (hasMore("}"));
    return object;
  }

  const root = readValue();
  if (scanner.peek() !== undefined) throw scanner.unexpected("there is more text after the value");
  return root;
}

/** Reads JSON text that came from `stringifyJson`, which may wrap a value that was at the limits. */
export const parseStored = (text: string): Json => parseJson(text, { maxDepth: 4 * MAX_DEPTH, maxValues: Infinity });
