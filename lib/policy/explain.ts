import { maskText } from "@/lib/secrets/mask";
import { truncate } from "@/lib/text";
import type { Match, Miss } from "./match";
import type { When } from "./types";

function describeTests({ condition, ...tests }: When): string[] {
  const lists = Object.entries(tests).map(([name, values]) => `the ${name} is ${values.join(" or ")}`);
  return condition ? [...lists, condition] : lists;
}

function whyCaught(match: Match | Miss, secrets: string[]): string {
  if (!match.rule) return "No rule caught it.";
  const { when } = match.rule;
  if (match.failure) {
    const failure = truncate(maskText(match.failure, secrets), 200);
    return `The condition ${when.condition} could not be evaluated (${failure}), so a person decides.`;
  }
  const tests = describeTests(when);
  return tests.length ? `It matched because ${tests.join(" and ")}.` : "The rule catches whatever reaches it.";
}

/** Why a review was routed as it was, for the people who see it. */
export function explainMatch(match: Match | Miss, secrets: string[]): string {
  const { skipped } = match;
  return (
    whyCaught(match, secrets) + (skipped ? ` The rule "${skipped.name}" was skipped, since ${skipped.reason}.` : "")
  );
}
