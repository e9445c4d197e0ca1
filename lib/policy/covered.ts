import { type Kind, LEVELS } from "@/db/types";
import { traitsOf } from "@/lib/payloads/kinds";
import type { Fault } from "./check";
import { type CompiledRule, compilePolicy } from "./compile";
import { kindsOfEffect } from "./effects";
import { type Claim, claimOf, implies } from "./implies";
import { shieldsCalls } from "./match";
import { parseCondition } from "./syntax";
import type { PolicyDocument } from "./types";

interface Reach extends CompiledRule {
  kinds: readonly Kind[];
  claim: Claim;
}

const runsTool = (kind: Kind) => traitsOf({ kind }).runsTool;

function reachOf(rule: CompiledRule): Reach {
  const { effect, when } = rule;
  const kinds = (when.kind ?? kindsOfEffect(effect)).filter((kind) => !when.tool || runsTool(kind));
  return { ...rule, kinds, claim: claimOf(parseCondition(when.condition ?? "true")) };
}

export const reachesOf = (document: PolicyDocument): Reach[] => compilePolicy(null, document).rules.map(reachOf);

/** Two patterns may share a name in ways that are not worked out here, so a wildcard counts as a match. */
const mayShare = (names: string[] | undefined, matches: (name: string) => boolean): boolean =>
  names?.some((name) => name.includes("*") || matches(name)) ?? true;

/** False only if no review can meet both rules. */
export const mayOverlap = (one: Reach, other: Reach): boolean =>
  mayShare(other.when.tool, one.matchesTool) &&
  mayShare(one.when.tool, other.matchesTool) &&
  mayShare(other.when.agent, one.matchesAgent) &&
  mayShare(one.when.agent, other.matchesAgent) &&
  other.kinds.some((kind) => one.kinds.includes(kind));

/** A pattern that matches another pattern's text matches every name that the other does. */
export const covers = (earlier: Reach, later: Reach): boolean =>
  (later.when.tool ?? ["*"]).every(earlier.matchesTool) &&
  (later.when.agent ?? ["*"]).every(earlier.matchesAgent) &&
  later.kinds.every((kind) => earlier.kinds.includes(kind)) &&
  (later.when.priority ?? LEVELS).every((priority) => earlier.when.priority?.includes(priority) ?? true) &&
  (shieldsCalls(earlier) || !later.kinds.some(runsTool)) &&
  implies(later.claim, earlier.claim);

/** The rules that an earlier one covers completely. */
export function coveredRules(document: PolicyDocument): Fault[] {
  const rules = reachesOf(document);
  return rules.flatMap((rule, index) => {
    const earlier = rules.slice(0, index).find((other) => covers(other, rule));
    if (!earlier) return [];
    const standsAside = earlier.effect === "allow" || earlier.effect === "forward";
    const result = standsAside ? "applies only when that rule stands aside" : "is never the first to match";
    const detail = `The earlier rule "${earlier.name}" covers all that "${rule.name}" would catch, so it ${result}`;
    return { path: ["rules", index], detail };
  });
}
