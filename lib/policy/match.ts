import { type Effect, type Kind, LEVELS, type Level } from "@/db/types";
import type { JsonObject } from "@/lib/json/value";
import type { CompiledRule, Policy } from "./compile";
import { toCel, type Variables } from "./condition";
import { holdsRoundedNumber } from "./rounding";

/** A review as the rules see it. */
export interface Subject {
  agent: string;
  kind: Kind;
  priority: Level;
  tool: string | null;
  args: JsonObject | null;
  payload: JsonObject;
  /** Why no rule may allow or forward it. */
  needsPerson: string | null;
  degraded: boolean;
}

export interface Match {
  rule: CompiledRule;
  /** The rule's own, or `review` if its condition failed. */
  effect: Effect;
  /** Why the condition could not be evaluated. It may quote a value. */
  failure: string | null;
  /** An earlier rule that fitted but could not apply. */
  skipped: { name: string; reason: string } | null;
}

export interface Miss extends Pick<Match, "skipped"> {
  rule: null;
}

function fits({ when, effect, matchesAgent, matchesTool }: CompiledRule, subject: Subject): boolean {
  if (effect === "allow" && subject.kind !== "checkpoint") return false;
  if (effect === "forward" && subject.kind !== "incomplete_task") return false;
  return (
    matchesTool(subject.tool) &&
    matchesAgent(subject.agent) &&
    (when.kind?.includes(subject.kind) ?? true) &&
    (when.priority?.includes(subject.priority) ?? true)
  );
}

/** Why a rule that would decide without a person has to stand aside. */
function obstacle({ effect, to_agent, risk }: CompiledRule, subject: Subject): string | null {
  if (effect === "review") return null;
  if (subject.degraded) return "the payload is degraded";
  if (effect === "deny") return null;
  if (subject.needsPerson) return subject.needsPerson;
  if (risk === "high" || risk === "critical") return `the risk is ${risk}`;
  if (to_agent === subject.agent) return "it would go back to its sender";
  return subject.args && holdsRoundedNumber(subject.args) ? "a number is too long to be compared exactly" : null;
}

/** Converts arguments and payload only when a condition asks for them, and then once. */
function variablesOf({ agent, tool, kind, priority, args, payload }: Subject): (reads: Set<string>) => Variables {
  const variables: Variables = { agent, tool: tool ?? "", kind, priority, args: null, payload: null };
  return (reads) => {
    if (reads.has("args")) variables.args ??= toCel(args ?? new Map());
    if (reads.has("payload")) variables.payload ??= toCel(payload);
    return variables;
  };
}

/** The first rule's settings, with what it leaves open and whatever is stricter taken from the second. */
const stricter = (first: CompiledRule, second: CompiledRule): CompiledRule => ({
  ...second,
  ...first,
  risk: LEVELS.find((level) => level === first.risk || level === second.risk),
  approvals: Math.max(first.approvals ?? 1, second.approvals ?? 1),
});

/** The first rule that catches the subject. A condition that fails catches it for a person, and never falls through. */
export function matchPolicy({ rules }: Policy, subject: Subject): Match | Miss {
  const variables = variablesOf(subject);
  const test = (rule: CompiledRule) =>
    fits(rule, subject) && (rule.condition?.evaluate(variables(rule.condition.reads)) ?? true);

  /** An agent can make a condition fail by leaving out an argument, which must not get it past a later review rule. */
  function withLaterGates(failed: CompiledRule): CompiledRule {
    let gate = failed;
    for (const rule of rules.slice(rules.indexOf(failed) + 1)) {
      const result = rule.effect === "review" && test(rule);
      if (result) gate = stricter(gate, rule);
      if (result === true) break;
    }
    return gate;
  }

  let skipped: Match["skipped"] = null;
  for (const rule of rules) {
    const result = test(rule);
    if (result === false) continue;
    if (result !== true) return { rule: withLaterGates(rule), effect: "review", failure: result.failure, skipped };
    const reason = obstacle(rule, subject);
    if (!reason) return { rule, effect: rule.effect, failure: null, skipped };
    skipped ??= { name: rule.name, reason };
  }
  return { rule: null, skipped };
}
