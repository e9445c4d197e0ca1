// JSON as it was written. `JSON.parse` rounds long numbers and moves integer-like keys; these values do neither.

export interface JsonNumber {
  readonly digits: string;
}
export type JsonObject = Map<string, Json>;
export type Json = null | boolean | string | JsonNumber | Json[] | JsonObject;

export const isObject = (value: Json | undefined): value is JsonObject => value instanceof Map;

export const isNumber = (value: Json | undefined): value is JsonNumber =>
  typeof value === "object" && value !== null && !Array.isArray(value) && !isObject(value);

/** The members of an object or an array, by key. Other values have none. */
export function membersOf(value: Json): [string, Json][] {
  if (isObject(value)) return [...value];
  return Array.isArray(value) ? value.map((item, index) => [String(index), item]) : [];
}

/** How many members an object or an array has. */
export const sizeOf = (value: Json): number => (isObject(value) ? value.size : Array.isArray(value) ? value.length : 0);

/** An ordinary JavaScript value, for validators. Numbers may be rounded, so never store or run the result. */
export function toPlain(value: Json): unknown {
  if (Array.isArray(value)) return value.map(toPlain);
  if (!isObject(value)) return isNumber(value) ? Number(value.digits) : value;
  const plain: Record<string, unknown> = {};
  value.forEach((item, key) => {
    // Assigning this key would set the prototype.
    if (key === "__proto__")
      Object.defineProperty(plain, key, { enumerable: true, writable: true, configurable: true });
    plain[key] = toPlain(item);
  });
  return plain;
}

/** True when both have the same digits and members. The order of keys does not count. */
export function isSame(a: Json | undefined, b: Json | undefined): boolean {
  if (a === b) return true;
  if (isObject(a)) {
    if (!isObject(b) || a.size !== b.size) return false;
    for (const [key, item] of a) if (!isSame(item, b.get(key))) return false;
    return true;
  }
  if (Array.isArray(a)) return Array.isArray(b) && a.length === b.length && a.every((item, i) => isSame(item, b[i]));
  return isNumber(a) && isNumber(b) && a.digits === b.digits;
}
