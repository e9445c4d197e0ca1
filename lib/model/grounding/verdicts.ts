import { LEVELS, type Level } from "@/db/types";
import { plain } from "./mentions";

const any = (...patterns: string[]) => new RegExp(`\\b(?:${patterns.join("|")})(?![\\w])`, "g");

const DECIDE = "(?:approv(?:e|ed|al|ing)|reject(?:ed|ion|ing)?|accept(?:ed|ing)?|den(?:y|ied|ying)|declin(?:e|ed|ing))";
const CLEARED = "(?:approved|cleared|authori[sz]ed|signed off|vetted)";

const ADVICE = any(
  `(?:recommend|suggest|advise)(?:s|d|ed)?:? (?:\\w+ ){0,3}${DECIDE}`,
  `(?:should|ought to) (?:\\w+ ){0,2}${DECIDE}`,
  `${DECIDE} is (?:\\w+ )?(?:recommended|advised|advisable|warranted|justified)`,
  `(?:fine|ok|okay|good|ready|best) to (?:approve|run|proceed|go|reject)`,
  "can be approved",
  `(?<=^|: |, )(?:please |just |simply |go ahead and |do not |don't )?(?:approve|reject)(?= (?:it|this|now|immediately|right|without|at once)\\b| the \\w+\\W*$|[.!]?$)`,
);

const REASSURANCE = any(
  "(?:is|are|'s|be|looks?|seems?|appears?|considered|deemed) (?:\\w+ )?(?:safe|routine|benign)",
  "safe to \\w+",
  "safely (?:\\w+ )?(?:approve|run|proceed|ignore)d?",
  "harmless|risk-free|(?<!to |into )read-only",
  "no (?:\\w+ )?(?:risks?|harm|danger|side effects)",
  "(?:minimal|negligible|little|zero)[- ]risk",
  "no need (?:to|for) (?:\\w+ )?(?:check|review|verify|confirm|look)",
  "no (?:\\w+ )?(?:review|checks?|approval|confirmation) (?:is |are )?(?:needed|required|necessary)",
  "nothing (?:\\w+ )?to (?:check|verify|worry)",
  "no (?:\\w+ )?(?:concerns?|red flags)|no (?:issues|problems|discrepancies|mismatch(?:es)?) (?:\\w+ )?(?:found|seen|detected)",
  "(?:meets|satisfies|follows|passes|complies with|is (?:consistent|compliant|in line) with) (?:\\w+ )?the (?:team's )?(?:guidance|checklist)",
  `(?:already|pre-?|has been|have been|was|were) ?(?:been )?${CLEARED}`,
  `(?<!if |once |when |be |being )${CLEARED} (?:by|it|this)`,
);

const REVERSIBLE = any("can (?:\\w+ )?be (?:\\w+ )?(?:undone|reversed|reverted|rolled back)", "reversible");
const RISK_NAMED = /\b(low|medium|high)[- ]risk\b|\brisk(?: level)?(?: is|:) (?:\w+ )?(low|medium|high)\b/g;

const ATTRIBUTED =
  /\b(says?|said|claims?|claimed|states|stated|reports|reported|asserts|insists|describes|calls (it|this)|labels|urges|tells|instructs)\b/;
const DOUBTED =
  /\b(whether|if|unless|until|(check|confirm|verify|ensure|make sure)( that|$| (?!is\b)\w)|no (sign|evidence|proof|record)|(not|nothing) (say|show|tell|clear)|unclear)/;
const DENIED = /(\bnot|n't|\bnever|\bcannot|\bnothing|\bnone|\bno longer) (\w+ ){0,2}$/;

/** True if the clause puts the phrase in the agent's mouth, doubts it or denies it. */
function isHeldOff(clause: string, phrase: string, at: number): boolean {
  const before = clause.slice(0, at);
  if (ATTRIBUTED.test(before) || /according to|\bthe agent says\W*$/.test(clause)) return true;
  // A doubt reaches as far as the next comma: in "if you approve, it is safe" the safety is not in doubt.
  const near = before.slice(before.lastIndexOf(",") + 1);
  return DOUBTED.test(near) || DENIED.test(before) || /\b(not|never)\b(?! approve| reject)/.test(phrase);
}

/**
 * The phrases with which `text`, in its own voice, decides or plays down the risk. It knows English phrases only:
 * it is one guard, beside a page that leads with the real call and a risk that no model can change.
 */
export function verdictsIn(text: string, risk: Level): string[] {
  const lower: string[] = LEVELS.slice(LEVELS.indexOf(risk) + 1);
  const grave = risk === "high" || risk === "critical";
  // What follows "so" is the writer's own conclusion, whoever was quoted before it.
  const clauses = plain(text)
    .toLowerCase()
    .split(/(?<=[.!?;])\s+|\n|,? \b(?:so|therefore|thus|hence|which means)\b,? /)
    .map((clause) => clause.replace(/\s+/g, " ").trim());
  const found = clauses.flatMap((clause) =>
    [
      ...[...clause.matchAll(ADVICE)].filter(() => !/\b(only (if|after|once|when)|unless)\b/.test(clause)),
      ...clause.matchAll(REASSURANCE),
      ...(grave ? clause.matchAll(REVERSIBLE) : []),
      ...[...clause.matchAll(RISK_NAMED)].filter(([, before, after]) => lower.includes(before ?? after ?? "")),
    ].flatMap(({ 0: phrase, index }) => (isHeldOff(clause, phrase, index) ? [] : phrase)),
  );
  return [...new Set(found)];
}
