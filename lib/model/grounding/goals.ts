import { valueAt } from "@/lib/base/json/pointer";
import type { Json, JsonObject } from "@/lib/base/json/value";
import { scalarText } from "@/lib/payloads/fields/spelling";
import { oneLine } from "@/lib/payloads/fields/wording";
import { hasName } from "./inventions";
import { mentionsIn, plain } from "./mentions";
import { amountOf } from "./numbers";

/** More would not fit a short text, which then has to say how many there are. */
const MAX_NAMED_GOALS = 8;

const FILLER = new Set(["the", "and", "for", "with", "from", "into", "that", "this", "all", "each", "every", "its"]);

const textAt = (goal: Json, key: string) => scalarText(valueAt(goal, [key])) ?? "";

/** The starts of the words that carry meaning, so that "booking" is found for "book". */
function stemsOf(description: string): Set<string> {
  const words = plain(oneLine(description, 300).toLowerCase()).match(/\p{L}{3,}|\d+/gu) ?? [];
  const stems = words
    .filter((word) => !FILLER.has(word))
    .map((word) => word.replace(/^(\p{L}{4,5}?)(e|s|ing)?$|^(\p{L}{5}).+/u, "$1$3"));
  return new Set(stems);
}

/** What is wrong if `text` leaves out a snapshot's open goal. It may name one by its id or in words of its own. */
export function droppedGoals(text: string, payload: JsonObject): string[] {
  const listed = payload.get("active_goals");
  const all = Array.isArray(listed) ? listed : [];
  const open = all.filter((goal) => textAt(goal, "status") !== "completed");
  if (open.length > MAX_NAMED_GOALS) {
    const counts = [all, open].map(({ length }) => amountOf(String(length)));
    const counted = mentionsIn(text).quantities.some(({ amount }) => counts.includes(amount));
    return counted ? [] : [`Say that there are ${all.length} goals.`];
  }

  const said = plain(text).toLowerCase();
  const goals = open.map((goal) => {
    const description = textAt(goal, "description");
    return { id: textAt(goal, "goal_id"), description, stems: stemsOf(description) };
  });
  return goals.flatMap((goal) => {
    // "Book the hotel" does not stand for "Book the flight".
    const own = [...goal.stems].filter((stem) => !goals.some((other) => other !== goal && other.stems.has(stem)));
    const stems = own.length ? own : [...goal.stems];
    const found = stems.filter((stem) => (/\d/.test(stem) ? hasName(said, stem) : said.includes(stem)));
    const inWords = found.length > 0 && found.length >= Math.min(stems.length / 2, 3);
    if (inWords || hasName(said, plain(goal.id).toLowerCase()) || !(goal.id || stems.length)) return [];
    return `The goal ${oneLine(goal.id, 80)} (${oneLine(goal.description, 120)}) is missing. Name it.`;
  });
}
