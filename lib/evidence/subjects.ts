// Which tool result is about which of a call's ids.
import { parseStored } from "@/lib/base/json/parse";
import { isObject, type Json, type JsonObject } from "@/lib/base/json/value";
import { scalarText } from "@/lib/payloads/fields/spelling";
import { wordsOfName } from "@/lib/payloads/fields/wording";
import { findWhole, lowered } from "./match";
import type { Returned } from "./run";
import { type ArgumentValue, isIdName, valuesOf } from "./values";

/** How surely a result is about an id, weakest first. */
export const MENTIONS = 0;
/** An entry in a list that begins with the id, such as one payment of an order. */
export const LISTS = 1;
/** Text that a tool gave when it was asked about the id. */
export const ANSWERS = 2;
/** The id's own fields. */
export const DESCRIBES = 3;

export interface Subject {
  strength: number;
  /** The fields around the id, or the whole result if it has none. */
  value: Json;
  /** The name of the list that it is an entry of. */
  list?: string;
  returned: Returned;
}

const GENERAL = /^(?:id|ids|uuid|number|ref|reference|key|name)$/;
const nounsOf = (name: string) =>
  wordsOfName(name).flatMap((word) => (GENERAL.test(word) ? [] : word.replace(/s$/, "")));

/** Order 7 and customer 7 are different things, so a short number must also agree in what it numbers. */
function isSameId(id: ArgumentValue, ...names: string[]): boolean {
  if (!/^\d{1,5}$/.test(id.text)) return true;
  const [wanted, found] = [nounsOf(id.name), names.map(nounsOf).find((nouns) => nouns.length) ?? []];
  return !wanted.length || !found.length || wanted.some((noun) => found.includes(noun));
}

/** The field that names an object itself: `id`, or else the first that is called an id. */
function ownKey(object: JsonObject): string | undefined {
  if (scalarText(object.get("id"))) return "id";
  for (const [key, value] of object) if (scalarText(value) && isIdName(key)) return key;
}

/** A result such as `{"ok": true, "order": {…}}` or `[{…}]` has its record one level down. */
function innermost(value: Json): Json {
  if (Array.isArray(value) && value.length === 1) return innermost(value[0] ?? null);
  if (!isObject(value) || value.size > 3) return value;
  const [inner, other] = [...value].filter(([, item]) => isObject(item) || Array.isArray(item));
  const isEnvelope = inner && !other && (value.size === 1 || /^(?:data|results?|record|item)$/.test(inner[0]));
  return isEnvelope && isObject(innermost(inner[1])) ? innermost(inner[1]) : value;
}

const isError = ({ failed, value }: Returned) =>
  failed || /^(?:"\W*(?:error|failed|exception)\b|\{"errors?":["[{])/i.test(value);

type Note = (id: ArgumentValue, strength: number, value: Json, list?: string) => void;

function walk(
  value: Json,
  under: string,
  root: Json,
  tool: string,
  ids: Map<string, ArgumentValue[]>,
  note: Note,
): void {
  if (Array.isArray(value)) for (const item of value) walk(item, under, root, tool, ids, note);
  if (!isObject(value)) return;
  const own = ownKey(value);
  for (const [key, item] of value) {
    for (const id of ids.get(scalarText(item) ?? "") ?? []) {
      if (!isSameId(id, key, value === root ? tool : under, tool)) continue;
      const isOwn = key === own || (own === undefined && key === id.name);
      note(id, !isOwn ? MENTIONS : key === "id" || value === root ? DESCRIBES : LISTS, value, under);
    }
    if (isObject(item)) for (const id of ids.get(key) ?? []) if (isSameId(id, under, tool)) note(id, DESCRIBES, item);
    walk(item, key, root, tool, ids, note);
  }
}

/** What one result says of the ids. It is parsed only if it, or its call, has one of them in it. */
function noteResult(returned: Returned, ids: Map<string, ArgumentValue[]>, note: Note): void {
  const holds = (json: string | null) =>
    [...ids.keys()].filter((id) => json?.includes(JSON.stringify(id).slice(1, -1)));
  const [inResult, inCall] = [holds(returned.value), holds(returned.arguments)];
  if (inResult.length + inCall.length === 0) return;
  const value = parseStored(returned.value);
  const [root, tool] = [innermost(value), returned.tool ?? ""];
  const failed = isError(returned);
  if (!failed) walk(value, "", root, tool, ids, note);

  const args = inCall.length ? parseStored(returned.arguments ?? "{}") : null;
  const asked = isObject(args) ? valuesOf(args).filter(({ isId, depth }) => isId && depth === 0) : [];
  for (const { text, name } of asked) {
    for (const id of (ids.get(text) ?? []).filter((each) => isSameId(each, name, tool))) {
      const own = isObject(root) ? scalarText(root.get(ownKey(root) ?? "")) : undefined;
      const isOfOther = own !== undefined && own !== text && isSameKind(id, root);
      const isAnswer = !failed && asked[0]?.text === text && (own === undefined || !isOfOther);
      note(id, !isAnswer ? MENTIONS : isObject(root) ? DESCRIBES : ANSWERS, root);
    }
  }
  if (typeof value !== "string") return;
  for (const text of inResult.filter((each) => each.length > 2 && findWhole(lowered(value), [lowered(each)]))) {
    for (const id of ids.get(text) ?? []) note(id, MENTIONS, value);
  }
}

/** A lookup by name or address gives a record with an `id` of its own. One by id that gives another id has made something new. */
const isSameKind = (id: ArgumentValue, root: Json) =>
  isIdName(id.name) && isObject(root) && !/path|file|key/.test(id.name);

/** For each id, every result that concerns it, oldest first. Each is noted once, at its greatest strength. */
export function findSubjects(values: ArgumentValue[], results: Returned[]): Map<ArgumentValue, Subject[]> {
  const ids = new Map<string, ArgumentValue[]>();
  for (const value of values) if (value.isId) ids.set(value.text, [...(ids.get(value.text) ?? []), value]);
  const subjects = new Map<ArgumentValue, Subject[]>();
  for (const returned of ids.size ? results : []) {
    noteResult(returned, ids, (id, strength, value, list) => {
      const found = subjects.get(id) ?? [];
      subjects.set(id, found);
      const last = found.at(-1);
      if (last?.returned !== returned) found.push({ strength, value, list, returned });
      else if (strength > last.strength) found[found.length - 1] = { strength, value, list, returned };
    });
  }
  return subjects;
}

/** A receipt such as `{"order_id": 7, "ok": true}` has this many fields at most, and does not replace a fuller record. */
const RECEIPT_SIZE = 3;

const sizeOf = ({ value }: Subject) => (isObject(value) ? value.size : 0);

/** The latest of the surest. */
export function surest(subjects: Subject[]): Subject | undefined {
  const strength = subjects.reduce((most, subject) => Math.max(most, subject.strength), MENTIONS);
  const best = subjects.filter((subject) => subject.strength === strength);
  return best.findLast((subject) => sizeOf(subject) > RECEIPT_SIZE) ?? best.at(-1);
}
