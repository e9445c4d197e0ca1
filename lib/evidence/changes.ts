import { MASK } from "@/db/types";
import { stringifyJson } from "@/lib/base/json/stringify";
import { isObject, type Json, type JsonObject, membersOf } from "@/lib/base/json/value";
import { plural, truncate } from "@/lib/base/text";
import { fold, scalarText } from "@/lib/payloads/fields/spelling";
import { spellingsOf } from "./match";
import type { FieldChange } from "./types";

const MAX_COMPARED = 200;
const MAX_CHANGES = 12;
const MAX_SIDE_LENGTH = 200;

const formOf = (value: Json) => (isObject(value) ? "object" : Array.isArray(value) ? "list" : "plain");

/** Only the fields that the call gives, in its order, so that a field which it leaves out is no change. */
function project(held: Json, given: Json): Json {
  if (Array.isArray(held) && Array.isArray(given)) {
    return held.map((item, index) => project(item, given[index] ?? given[0] ?? null));
  }
  if (!isObject(held) || !isObject(given)) return held;
  return new Map([...given].map(([key, item]) => [key, project(held.get(key) ?? null, item)]));
}

/** 120 and "120.00" are one amount. */
function isEqual(a: Json, b: Json): boolean {
  const [left, right] = [scalarText(a), scalarText(b)];
  if (left !== undefined && right !== undefined) {
    return left === right || (/^-?[\d.]{1,40}$/.test(left) && spellingsOf(left).includes(right));
  }
  if (formOf(a) !== formOf(b) || formOf(a) === "plain") return a === b;
  const [ours, theirs] = [membersOf(a), membersOf(b)];
  return ours.length === theirs.length && ours.every(([, item], index) => isEqual(item, theirs[index]?.[1] ?? null));
}

function inBrief(value: Json, isListed = false): string {
  if (Array.isArray(value))
    return (
      value
        .slice(0, MAX_COMPARED)
        .map((item) => inBrief(item, true))
        .join(", ") || "none"
    );
  if (!isObject(value)) return scalarText(value) || stringifyJson(value);
  const members = membersOf(value).slice(0, MAX_COMPARED);
  return isListed
    ? members.map(([, item]) => inBrief(item)).join(" ")
    : members.map(([key, item]) => `${key} ${inBrief(item)}`).join(", ");
}

/** Of two lists, only the items that the other lacks, unless they differ in nothing but their order. */
function sidesOf(before: Json, after: Json): [string, string] {
  if (!Array.isArray(before) || !Array.isArray(after)) return [inBrief(before), inBrief(after)];
  const [old, fresh] = [before, after].map((list) => list.slice(0, MAX_COMPARED).map((item) => inBrief(item, true)));
  const only = (own: string[] = [], other: string[] = []) => own.filter((item) => !other.includes(item));
  const [gone, added] = [only(old, fresh), only(fresh, old)];
  const kept = after.length - added.length;
  const isPlain =
    gone.length + added.length > 0 && kept === before.length - gone.length && after.length <= MAX_COMPARED;
  if (!isPlain || kept === 0) return [inBrief(before), inBrief(after)];
  const side = (items: string[], rest: string) => [items.join(", "), rest].filter(Boolean).join(" and ");
  return [
    side(gone, plural(kept, gone.length ? "other" : "item")),
    side(added, plural(kept, added.length ? "other" : "item")),
  ];
}

/** The arguments that have the name of one of the record's fields and another value, also inside one such as `fields`. */
export function changesTo(record: JsonObject, args: JsonObject): FieldChange[] {
  const held = new Map([...record].map(([name, value]) => [fold(name), value]));
  const given = [...args]
    .slice(0, MAX_COMPARED)
    .flatMap(([name, value]) =>
      isObject(value) && !held.has(fold(name)) ? membersOf(value) : [[name, value] as const],
    );
  const changes: FieldChange[] = [];
  for (const [name, value] of given.slice(0, MAX_COMPARED)) {
    const field = held.get(fold(name));
    if (field === undefined || (field !== null && value !== null && formOf(field) !== formOf(value))) continue;
    const old = project(field, value);
    if (isEqual(old, value)) continue;
    const [before, after] = sidesOf(old, value);
    // Two masks say nothing about what is behind them.
    if (before.startsWith(MASK) && after.startsWith(MASK)) continue;
    changes.push({ name, before: truncate(before, MAX_SIDE_LENGTH), after: truncate(after, MAX_SIDE_LENGTH) });
  }
  return changes.slice(0, MAX_CHANGES);
}
