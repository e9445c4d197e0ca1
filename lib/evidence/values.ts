import { MASK } from "@/db/types";
import { toPointer } from "@/lib/base/json/pointer";
import { isNumber, isObject, type Json, type JsonObject } from "@/lib/base/json/value";
import { scalarText } from "@/lib/payloads/fields/spelling";
import { wordsOfName } from "@/lib/payloads/fields/wording";

/** One string or number among a call's arguments. */
export interface ArgumentValue {
  pointer: string;
  /** Its field's name. An item has that of its list. */
  name: string;
  text: string;
  isNumber: boolean;
  /** How many objects lie between the call and it. */
  depth: number;
  isId: boolean;
}

/** These bound the search, whatever the size of the call. A longer text is the agent's own writing, and not a value. */
const MAX_VALUES = 80;
const MAX_VISITED = 2000;
const MAX_LENGTH = 300;

const ID_WORD = /^(?:ids?|uuid|number|ref|reference|sku|key|slug|path|file|filename)$/;
const MEASURE_WORD = /^(?:amount|total|sum|price|quantity|count|limit|offset|timeout|size|cents|days|date|time)$/;
const DATE = /^\d{4}-\d\d-\d\d|^\d\d?[:/]\d\d/;

export const isIdName = (name: string): boolean => ID_WORD.test(wordsOfName(name).at(-1) ?? "");

/** By its field's name, or by its look: one word that holds a digit or an @, and is no date and no measure. */
function isId(name: string, text: string): boolean {
  if (isIdName(name)) return true;
  if (/\s/.test(text) || DATE.test(text) || wordsOfName(name).some((word) => MEASURE_WORD.test(word))) return false;
  return /[\d@]/.test(text) && text.length >= 3 && !/^-?\d+\.\d+$/.test(text);
}

/** The values of a call, outer ones first. A masked value is left out, since its mask matches every other mask. */
export function valuesOf(args: JsonObject): ArgumentValue[] {
  const values: ArgumentValue[] = [];
  const queue: { value: Json; pointer: string; name: string; depth: number }[] = [
    { value: args, pointer: "", name: "", depth: -1 },
  ];
  for (const { value, ...place } of queue) {
    if (values.length === MAX_VALUES) break;
    const text = scalarText(value);
    if (text?.trim() && text.length <= MAX_LENGTH && !text.includes(MASK)) {
      values.push({ ...place, text, isNumber: isNumber(value), isId: isId(place.name, text) });
    }
    if (!isObject(value) && !Array.isArray(value)) continue;
    for (const [key, item] of value.entries()) {
      if (queue.length === MAX_VISITED) break;
      const inner = typeof key === "string" ? { name: key, depth: place.depth + 1 } : place;
      queue.push({ value: item, pointer: place.pointer + toPointer([key]), name: inner.name, depth: inner.depth });
    }
  }
  return values;
}
