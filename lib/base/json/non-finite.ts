// Python's `json.dumps` writes NaN, Infinity and -Infinity bare, which JSON does not allow.

import { toPointer } from "./pointer";
import { isNumber, isObject, type Json } from "./value";

export const isNonFinite = (value: Json | undefined): boolean =>
  isNumber(value) && (value.digits === "NaN" || value.digits.endsWith("Infinity"));

/**
 * Puts the strings "NaN", "Infinity" and "-Infinity" in place of those numbers, anywhere inside a list or an object.
 * Gives the pointers of the first few.
 */
export function quoteNonFinite(root: Json, listed = 1): string[] {
  const pointers: string[] = [];
  const path: (string | number)[] = [];
  function visit(value: Json, key: string | number, container: Json[] | Map<string, Json>): void {
    if (typeof value !== "object" || value === null) return;
    path.push(key);
    if (isNumber(value) && isNonFinite(value)) {
      if (pointers.length < listed) pointers.push(toPointer(path));
      if (isObject(container)) container.set(String(key), value.digits);
      else container[Number(key)] = value.digits;
    } else visitMembers(value);
    path.pop();
  }
  function visitMembers(value: Json): void {
    if (isObject(value) || Array.isArray(value)) value.forEach(visit);
  }
  visitMembers(root);
  return pointers;
}
