import { plural, truncate } from "@/lib/base/text";
import { maskText } from "@/lib/masking/mask";
import type { Candidate, Match } from "./match";
import type { When } from "./types";

const LISTED_RULES = 5;

function describeTests({ condition, ...tests }: When): string[] {
  const lists = Object.entries(tests).map(([name, values]) => `the ${name} is ${values.join(" or ")}`);
  return condition ? [...lists, condition] : lists;
}

function whyCaught({ rule, failure, inLimit }: Candidate, isFirst: boolean, secrets: string[]): string {
  if (inLimit) return `The limits of the allow rule "${rule.name}" could not count this call, since ${failure}.`;
  if (failure) {
    const cause = truncate(maskText(failure, secrets), 200);
    return `The condition ${rule.when.condition} of the ${rule.effect} rule "${rule.name}" could not be evaluated (${cause}).`;
  }
  if (!isFirst) return `The rule "${rule.name}" might apply too.`;
  const tests = describeTests(rule.when);
  return tests.length ? `It matched because ${tests.join(" and ")}.` : "The rule catches whatever reaches it.";
}

/** Why a review was routed as it was, for the people who see it. */
export function explainMatch({ candidates, skipped }: Match, secrets: string[]): string {
  const unlisted = candidates.length - LISTED_RULES;
  return [
    candidates.length === 0 && "No rule caught it.",
    ...candidates.slice(0, LISTED_RULES).map((candidate, index) => whyCaught(candidate, index === 0, secrets)),
    unlisted > 0 && `${plural(unlisted, "more rule")} might apply.`,
    candidates.length > 1 && "A person decides, under the strictest settings of these rules.",
    candidates.length === 1 && candidates[0]?.failure && "A person decides.",
    skipped && `The rule "${skipped.rule.name}" was skipped, since ${skipped.reason}.`,
  ]
    .filter(Boolean)
    .join(" ");
}
