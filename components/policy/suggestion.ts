import { callAction } from "@/components/browser/requests";
import { placeRuleAction } from "@/web/actions/policy";
import { insertRule, moveRule } from "./edits";
import { isFields, outlineOf, type RuleFields, toRuleFields } from "./outline";

export interface Suggested {
  source: string;
  rule: RuleFields;
  index: number;
  /** The earlier rules that keep some of its calls. */
  behind: string[];
}

function parse(json: string): unknown {
  try {
    return JSON.parse(json);
  } catch {
    return null;
  }
}

function whyNoPlace(cover: string, strict: string): string {
  const lead = `The suggested rule was not added. The rule “${cover}” catches all of its calls`;
  return cover === strict
    ? `${lead} and is stricter, so it would have no effect. To allow them, narrow “${cover}” first.`
    : `${lead}, and ahead of that rule it would also override the stricter rule “${strict}”. Move “${strict}” above “${cover}”, then open the link again.`;
}

/** Puts the rule where it takes effect, also if the working copy has it in a worse place, or says why there is no such place. */
export async function addSuggestion(copy: string, json: string): Promise<Suggested | { problem: string }> {
  const fields = parse(json);
  if (!isFields(fields)) return { problem: "The link's suggestion is not a rule in JSON, so nothing was added." };
  const rules = outlineOf(copy)?.rules;
  if (!rules)
    return {
      problem: "The suggested rule was not added. Mend or discard your working copy, then open the link again.",
    };
  const rule = toRuleFields(fields);
  const present = rules.findIndex((other) => JSON.stringify(other) === JSON.stringify(rule));
  const at = present < 0 ? rules.length : present;
  const source = present < 0 ? insertRule(at, fields)(copy) : copy;

  const placed = await callAction(() => placeRuleAction(source, at));
  if (!placed.ok) return { problem: `The suggested rule was not added. ${placed.message}` };
  if ("covered_by" in placed.value) return { problem: whyNoPlace(placed.value.covered_by, placed.value.strict) };
  const { index, behind } = placed.value;
  return { source: index === at ? source : moveRule(at, index)(source), rule, index, behind };
}
