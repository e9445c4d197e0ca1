import type { Change } from "@/db/types";
import { toPointer } from "./pointer";
import { stringifyJson } from "./stringify";
import { isObject, isSame, type Json } from "./value";

/** Past this, a list of changes tells nobody anything, and making it would hold up other requests. */
const MAX_CHANGES = 1000;

type Side = Json | undefined;
type Difference = [path: (string | number)[], before: Side, after: Side];

/** The members of two objects or of two lists of one length, side by side. */
function* pairsOf(before: Side, after: Side): Generator<[key: string | number, before: Side, after: Side]> {
  if (isObject(before) && isObject(after)) {
    for (const [key, item] of before) yield [key, item, after.get(key)];
    for (const [key, item] of after) if (!before.has(key)) yield [key, undefined, item];
  } else if (Array.isArray(before) && Array.isArray(after)) {
    for (const [index, item] of before.entries()) yield [index, item, after[index]];
  }
}

function differences(before: Side, after: Side): Difference[] {
  const bothObjects = isObject(before) && isObject(after);
  const evenLists = Array.isArray(before) && Array.isArray(after) && before.length === after.length;
  if (!bothObjects && !evenLists) return isSame(before, after) ? [] : [[[], before, after]];
  const found: Difference[] = [];
  for (const [key, old, next] of pairsOf(before, after)) {
    for (const difference of differences(old, next)) {
      difference[0].unshift(key);
      found.push(difference);
    }
    if (found.length > MAX_CHANGES) return [[[], before, after]];
  }
  return found;
}

/**
 * The smallest values that differ. A list that changed its length is one change, since its items may have moved. So is a
 * list or an object with more than a thousand changes.
 */
export function diffJson(before: Side, after: Side, pointer = ""): Change[] {
  const text = (value: Side) => (value === undefined ? null : stringifyJson(value));
  return differences(before, after).map(([path, old, next]) => ({
    pointer: pointer + toPointer(path),
    before: text(old),
    after: text(next),
  }));
}

/** Where `diffJson` finds changes, without writing out the values. */
export const changedPaths = (before: Side, after: Side): Difference[0][] =>
  differences(before, after).map(([path]) => path);
