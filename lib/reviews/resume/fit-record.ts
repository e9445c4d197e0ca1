import { stringifyJson } from "@/lib/base/json/stringify";
import type { JsonObject } from "@/lib/base/json/value";
import type { JsonText } from "@/lib/reviews/types";

const RECORD_BUDGET = 40_000;

/** Keeps fields whole and in order while they fit in the prompt, and names those that do not. `text` is the record as stored. */
export function fitRecord(record: JsonObject, text: JsonText): { record: JsonText; omitted: string[] } {
  if (text.length <= RECORD_BUDGET) return { record: text, omitted: [] };
  const kept: string[] = [];
  const omitted: string[] = [];
  let room = RECORD_BUDGET;
  for (const [key, value] of record) {
    const member = `${JSON.stringify(key)}:${stringifyJson(value)}`;
    if (member.length > room) omitted.push(key);
    else {
      kept.push(member);
      room -= member.length;
    }
  }
  return { record: `{${kept.join(",")}}`, omitted };
}
