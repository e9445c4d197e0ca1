import type { Change } from "@/db/types";
import { toPointer } from "./pointer";
import { stringifyJson } from "./stringify";
import { isObject, isSame, type Json, membersOf } from "./value";

/** The smallest values that differ. A list that changed its length is one change, since its items may have moved. */
export function diffJson(before: Json | undefined, after: Json | undefined, pointer = ""): Change[] {
  const bothObjects = isObject(before) && isObject(after);
  const evenLists = Array.isArray(before) && Array.isArray(after) && before.length === after.length;
  if (bothObjects || evenLists) {
    const [old, next] = [new Map(membersOf(before)), new Map(membersOf(after))];
    const keys = new Set([...old.keys(), ...next.keys()]);
    return [...keys].flatMap((key) => diffJson(old.get(key), next.get(key), pointer + toPointer([key])));
  }
  if (isSame(before, after)) return [];
  const text = (value: Json | undefined) => (value === undefined ? null : stringifyJson(value));
  return [{ pointer, before: text(before), after: text(after) }];
}
