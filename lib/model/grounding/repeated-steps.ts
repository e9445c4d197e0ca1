import { valueAt } from "@/lib/base/json/pointer";
import type { JsonObject } from "@/lib/base/json/value";
import { scalarText } from "@/lib/payloads/fields/spelling";
import { wordsOnly } from "./inventions";

const IS_PAST = /\b(not|don t|never|without|skip|already|done|finished|completed?|after)\b/;

function stepsIn(payload: JsonObject, list: string): string[] {
  const steps = payload.get(list);
  return (Array.isArray(steps) ? steps : [])
    .flatMap((step) => ["step", "description"].flatMap((key) => scalarText(valueAt(step, [key])) ?? []))
    .filter((name) => name.length <= 200 && /\p{L}/u.test(name));
}

/** The completed steps that `instructions` tell the agent, in the step's own words, to do again. */
export function repeatedSteps(instructions: string, payload: JsonObject): string[] {
  const spell = (text: string) => wordsOnly(text.toLowerCase());
  const orders = instructions
    .split(/[.;!]\s|\n/)
    .map(spell)
    .filter((sentence) => !IS_PAST.test(sentence))
    .join("\n");
  const isOrdered = (step: string) => orders.includes(spell(step));
  // "Index the shards" is also the start of the remaining "Index the shards of the archive".
  const remaining = stepsIn(payload, "remaining_work").filter(isOrdered).map(spell);
  const rest = [...new Set(remaining)].reduce((text, step) => text.replaceAll(step, " \n "), orders);
  return [...new Set(stepsIn(payload, "completed_work"))].filter((step) => rest.includes(spell(step)));
}
