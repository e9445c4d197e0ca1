import { isNumber, isObject, type Json } from "@/lib/base/json/value";

/** In characters. Each costs room in the index, and time when the review settles. */
export const MAX_SEARCHED_LENGTH = 32_000;

function collect(value: Json, found: string[]): void {
  if (typeof value === "string") found.push(value);
  else if (isNumber(value)) found.push(value.digits);
  else if (Array.isArray(value)) for (const item of value) collect(item, found);
  else if (isObject(value))
    value.forEach((item, name) => {
      found.push(name);
      collect(item, found);
    });
}

/**
 * The names, texts and numbers of masked arguments at any depth, one on each line. The shortest come first, so that a long
 * text cannot crowd out an id.
 */
export function searchedValues(...masked: Json[]): string {
  const found: string[] = [];
  collect(masked, found);
  const kept = new Set<string>();
  let room = MAX_SEARCHED_LENGTH;
  for (const value of found.sort((a, b) => a.length - b.length)) {
    if (room <= 0) break;
    if (kept.has(value)) continue;
    kept.add(value.slice(0, room));
    room -= value.length + 1;
  }
  return [...kept].join("\n");
}
