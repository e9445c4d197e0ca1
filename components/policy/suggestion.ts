import { insertRule } from "./edits";
import { type DraftRule, isFields, outlineOf, toDraftRule } from "./outline";

export interface Suggested {
  source: string;
  rule: DraftRule;
  index: number;
}

function parse(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    return null;
  }
}

/** A rule that singles out some calls, or asks more of them than one approval. */
const isGate = ({ effect, when, risk, approvals }: DraftRule): boolean =>
  effect === "deny" ||
  (effect === "review" && (when.condition !== "" || /high|critical/.test(risk) || Number(approvals) > 1));

/** The rule goes as early as it can without overriding a gate. At the end, the rules that catch its calls today would hide it. */
export function addSuggestion(source: string, json: string): Suggested | { problem: string } {
  const fields = parse(json);
  if (!isFields(fields)) return { problem: "The link's suggestion is not a rule in JSON, so nothing was added." };
  const rules = outlineOf(source)?.rules;
  if (!rules)
    return { problem: "The suggested rule was not added. Mend or discard your draft, then open the link again." };
  const rule = toDraftRule(fields);
  const present = rules.findIndex((other) => JSON.stringify(other) === JSON.stringify(rule));
  if (present >= 0) return { source, rule, index: present };
  const index = rules.findLastIndex(isGate) + 1;
  return { source: insertRule(index, fields)(source), rule, index };
}
