import type { Level } from "@/db/types";
import { traitsOf } from "@/lib/payloads/kinds";
import type { CompiledRule, Policy } from "./compile";
import { type Charge, chargesOf } from "./limits";
import { holdsRoundedNumber } from "./rounding";
import { type Call, certainArguments, type Subject, testerFor } from "./subject";

/** A rule that applies, or that might have applied. */
export interface Candidate {
  rule: CompiledRule;
  /** Why its condition could not be evaluated. It may quote a value. */
  failure: string | null;
  /** The failure is that of a limit, which could not read its argument. */
  inLimit?: true;
}

export interface Match {
  /** The rule that decides without a person, if one does. It is then the only candidate. */
  decidedBy: CompiledRule | null;
  /** In the policy's order. The review gets the strictest of their settings. */
  candidates: Candidate[];
  /** The first rule that fitted but had to stand aside. */
  skipped: { rule: CompiledRule; reason: string } | null;
  /** What the call takes of the limits of `decidedBy`. Whoever acts on the match has to see that they have room. */
  charges: Charge[];
  /** The rule under which a grant may pass the call: it permits grants, it alone applies, and nothing calls for a person. */
  grantable: CompiledRule | null;
}

/** Why a rule may have judged another call than the tool will get. */
function doubtAbout(call: Call | null): string | null {
  if (call?.unchecked) return "the arguments could not be checked against the tool's schema";
  if (call?.unlisted.length) return "the tool's schema does not list one of the arguments";
  return call && holdsRoundedNumber(call.effective) ? "a number is too long to be compared exactly" : null;
}

/** Why a rule that would decide without a person has to stand aside. */
function obstacle(
  { name, effect, to_agent, risk }: CompiledRule,
  subject: Subject,
  earlier: Candidate[],
): string | null {
  if (effect === "review") return null;
  if (subject.degraded) return "the payload is degraded";
  if (effect === "deny") return null;
  if (subject.needsPerson) return subject.needsPerson;
  if (earlier.some(({ failure }) => failure)) return "an earlier rule could not be checked";
  if (risk === "high" || risk === "critical") return `the risk is ${risk}`;
  if (to_agent === subject.agent) return "it would go back to its sender";
  return doubtAbout(subject.call) ?? subject.reached?.get(name) ?? null;
}

const chargesFor = (rule: CompiledRule, { call }: Subject) =>
  rule.limits && call ? chargesOf(rule, certainArguments(call)) : [];

/** An agent writes a call's payload as it likes, so a review rule that reads it cannot shield the call from later rules. */
export const shieldsCalls = ({ effect, condition }: CompiledRule): boolean =>
  effect !== "review" || !condition?.reads.has("payload");

/** Goes through the rules until one surely applies. */
function walk(rules: CompiledRule[], subject: Subject, test: ReturnType<typeof testerFor>, priority: Level) {
  const candidates: Candidate[] = [];
  let skipped: Match["skipped"] = null;
  for (const rule of rules) {
    const verdict = test(rule, priority);
    if (verdict === false) continue;
    const reason = verdict === true ? obstacle(rule, subject, candidates) : null;
    if (reason) {
      skipped ??= { rule, reason };
      continue;
    }
    const charges = verdict === true ? chargesFor(rule, subject) : [];
    if ("failure" in charges) {
      candidates.push({ rule, failure: charges.failure, inLimit: true });
      continue;
    }
    candidates.push({ rule, failure: verdict === true ? null : verdict.failure });
    if (verdict === true && (!traitsOf(subject).runsTool || shieldsCalls(rule))) break;
  }
  return { candidates, skipped };
}

/**
 * Finds every rule that might apply. A deny rule that matches denies. An allow or forward rule decides only if no
 * other rule might have applied.
 */
export function matchPolicy({ rules }: Policy, subject: Subject): Match {
  const test = testerFor(subject);
  const walks = subject.priorities.map((priority) => walk(rules, subject, test, priority));
  const skipped = walks.find((each) => each.skipped)?.skipped ?? null;
  const found = walks.flatMap((each) => each.candidates);

  const denial = found.find(({ rule, failure }) => rule.effect === "deny" && !failure);
  if (denial) return { decidedBy: denial.rule, candidates: [denial], skipped, charges: [], grantable: null };

  const forPerson = found.filter(({ rule, failure }) => failure || rule.effect === "review");
  const [first] = found;
  if (first && forPerson.length === 0) {
    const charges = chargesFor(first.rule, subject);
    return {
      decidedBy: first.rule,
      candidates: [first],
      skipped,
      charges: "failure" in charges ? [] : charges,
      grantable: null,
    };
  }

  const candidates = forPerson
    .filter(({ rule }, index) => forPerson.findIndex((other) => other.rule === rule) === index)
    .sort((a, b) => rules.indexOf(a.rule) - rules.indexOf(b.rule));
  const [only] = candidates.length === 1 ? candidates : [];
  const isGrantable =
    only?.rule.grants && !only.failure && subject.call && !subject.needsPerson && !doubtAbout(subject.call);
  return { decidedBy: null, candidates, skipped, charges: [], grantable: isGrantable ? only.rule : null };
}
