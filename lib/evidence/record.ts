import { stringifyJson } from "@/lib/base/json/stringify";
import { isObject, type Json, type JsonObject, sizeOf } from "@/lib/base/json/value";
import { formatCount, truncate } from "@/lib/base/text";
import { inWords, oneLine, wordsOfName } from "@/lib/payloads/fields/wording";
import { changesTo } from "./changes";
import { ANSWERS, DESCRIBES, LISTS, type Subject, surest } from "./subjects";
import type { RecordField, TouchedRecord } from "./types";
import type { ArgumentValue } from "./values";

const MAX_FIELDS = 40;
const MAX_FIELD_LENGTH = 4000;
const SHORT_FIELD = 48;
const MAX_TEXT_LENGTH = 600;
const LATER_RESULTS = 2;

function fieldsOf(record: JsonObject): RecordField[] {
  const fields = [...record].map(([name, item]) => {
    const value = stringifyJson(item);
    // Plain values keep their order, and structures follow from the smallest.
    return { name, value, rank: sizeOf(item) || value.length > SHORT_FIELD ? value.length : 0 };
  });
  return fields
    .sort((a, b) => a.rank - b.rank)
    .slice(0, MAX_FIELDS)
    .map(({ name, value }) =>
      value.length > MAX_FIELD_LENGTH
        ? { name, value: JSON.stringify(`${formatCount(value.length)} characters`), omitted: true }
        : { name, value },
    );
}

/** Compared from the left. An id at the top of the call, which the tool is named after, is most likely its subject. */
function claimOf(id: ArgumentValue, { strength, value }: Subject, tool: string, args: JsonObject): number[] {
  const toolWords = wordsOfName(tool);
  const isNamed = wordsOfName(id.name).some((word) => toolWords.includes(word));
  const shared = isObject(value) ? [...args.keys()].slice(0, MAX_FIELDS).filter((name) => value.has(name)).length : 0;
  return [Number(strength >= LISTS), -id.depth, Number(isNamed), Number(strength >= ANSWERS), shared, strength];
}

const compare = (a: number[], b: number[]) => a.map((each, at) => (b[at] ?? 0) - each).find(Boolean) ?? 0;

const textIn = (value: Json) => truncate(typeof value === "string" ? value : stringifyJson(value), MAX_TEXT_LENGTH);

/** The latest result about the id that the call is most plainly about. */
export function findRecord(
  tool: string,
  args: JsonObject,
  subjects: Map<ArgumentValue, Subject[]>,
): TouchedRecord | null {
  const claims = [...subjects].flatMap(([id, all]) => {
    const subject = surest(all);
    return subject ? { id, all, subject, claim: claimOf(id, subject, tool, args) } : [];
  });
  const [best] = claims.sort((a, b) => compare(a.claim, b.claim));
  if (!best) return null;
  const { id, all, subject } = best;
  const { value, returned, strength } = subject;
  // A later result that merely lists the id among its fields is about something else.
  const later = all
    .slice(all.indexOf(subject) + 1)
    .filter((each) => each.strength === DESCRIBES || each.returned.tool === tool || !isObject(each.value));
  return {
    id: id.text,
    tool: returned.tool,
    place: returned.place,
    isAbout: strength >= LISTS,
    fields: isObject(value) ? fieldsOf(value) : [],
    moreFields: isObject(value) ? Math.max(0, value.size - MAX_FIELDS) : 0,
    text: isObject(value) ? null : textIn(value),
    changes: isObject(value) && strength >= LISTS ? changesTo(value, args) : [],
    later: later.slice(-LATER_RESULTS).map(({ returned: { tool, place, value } }) => ({
      tool,
      place,
      text: oneLine(inWords(value), 140),
    })),
    laterCount: later.length,
  };
}
