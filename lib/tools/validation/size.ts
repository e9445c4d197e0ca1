import { isObject, type Json } from "@/lib/base/json/value";

/** What is left of `budget` after counting roughly the characters of a value. It stops once that is below zero. */
export function spend(value: Json, budget: number): number {
  let left = budget - (typeof value === "string" ? value.length : 0) - 8;
  for (const [key, member] of isObject(value) || Array.isArray(value) ? value.entries() : []) {
    if (left < 0) break;
    left = spend(member, left - String(key).length);
  }
  return left;
}
