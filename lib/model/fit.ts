import { isNumber, isObject, type Json, type JsonObject } from "@/lib/base/json/value";
import { CUT } from "@/prompts/prompt";

/** Room in characters of JSON text. The call has its own, so no amount of context can push it out. */
export const CALL_ROOM = 12_000;
export const RECORD_ROOM = 16_000;
/** The part of `RECORD_ROOM` that the request and the touched record may take. */
export const EVIDENCE_ROOM = 8_000;
export const GUIDANCE_ROOM = 8_000;
export const DESCRIPTION_ROOM = 1_000;

/** The least that a member is given. It also holds the longest mark. */
const LEAST_ROOM = 48;
const LEAST_ITEM_ROOM = 400;

export interface Fitted {
  value: Json;
  trimmed: boolean;
  size: number;
}

/** As `dataBlock` will write it. */
const sizeOfText = (text: string) => JSON.stringify(text).replaceAll("<", "\\u003c").length;

/** The length of a value's JSON text, or some length over `limit`: it reads no further than it must. */
function sizeOf(value: Json, limit: number): number {
  if (typeof value === "string") return value.length > limit ? value.length : sizeOfText(value);
  if (isNumber(value)) return value.digits.length;
  if (value === null || typeof value === "boolean") return String(value).length;
  let size = 1;
  for (const [key, item] of value.entries()) {
    if (typeof key === "string") size += sizeOf(key, limit) + 1;
    size += sizeOf(item, limit - size) + 1;
    if (size > limit) break;
  }
  return Math.max(size, 2);
}

/** Cuts between words, since half a number or half an id would read as a whole one. */
function shortenText(text: string, room: number): string {
  for (let half = Math.floor(room / 2) - CUT.length; ; half = Math.floor(half * 0.8)) {
    const head = text.slice(0, half + 1);
    const tail = text.slice(text.length - half - 1);
    const [end, start] = [Math.max(0, ...[...' \n"'].map((gap) => head.lastIndexOf(gap))), tail.search(/[ \n"]/)];
    const short = `${head.slice(0, end)} ${CUT} ${start < 0 ? "" : tail.slice(start + 1)}`.trim();
    if (half <= 0 || sizeOfText(short) <= room) return short;
  }
}

/** Gives each value an equal share of the room. What a small one does not need goes to the larger ones. */
function share(values: Json[], room: number): Json[] {
  const bySize = values.map((value, index) => ({ value, index, size: sizeOf(value, room) }));
  const shared = [...values];
  let left = room;
  for (const [rank, { value, index }] of bySize.sort((a, b) => a.size - b.size).entries()) {
    const short = shorten(value, Math.floor(left / (values.length - rank)));
    shared[index] = short;
    left -= sizeOf(short, room);
  }
  return shared;
}

function shortenList(items: Json[], room: number): Json {
  const mark = `${CUT} ${items.length} items in all`;
  const kept = Math.max(2, Math.floor(room / LEAST_ITEM_ROOM));
  if (room < 3 * LEAST_ROOM) return mark;
  if (items.length <= kept) return share(items, room - items.length - 1);
  const shown = share([...items.slice(0, 1), ...items.slice(1 - kept)], room - sizeOfText(mark) - kept - 2);
  return shown.toSpliced(1, 0, mark);
}

function shortenObject(object: JsonObject, room: number): Json {
  const mark = `${object.size} fields in all`;
  const members: [string, Json][] = [];
  let forValues = room - LEAST_ROOM;
  let promised = 0;
  for (const [key, value] of object) {
    const [name, least] = [sizeOf(key, room) + 2, Math.min(sizeOf(value, LEAST_ROOM), LEAST_ROOM)];
    if (promised + name + least > forValues) continue;
    members.push([key, value]);
    forValues -= name;
    promised += least;
  }
  const values = share(
    members.map(([, value]) => value),
    forValues,
  );
  const short: JsonObject = new Map(members.map(([key], index) => [key, values[index] ?? null]));
  return members.length < object.size ? short.set(CUT, mark) : short;
}

function shorten(value: Json, room: number): Json {
  if (sizeOf(value, room) <= room) return value;
  if (typeof value === "string") return shortenText(value, room);
  if (Array.isArray(value)) return shortenList(value, room);
  return isObject(value) ? shortenObject(value, room) : CUT;
}

/**
 * Shortens a value to `room` characters of JSON. Small values stay whole and large ones share the rest: a text keeps
 * its start and its end, a list its first item and its latest, an object the fields that fit. Every cut is marked.
 */
export function fit(value: Json, room: number): Fitted {
  const short = shorten(value, room);
  return { value: short, trimmed: short !== value, size: sizeOf(short, room) };
}
