import type { Tone } from "@/components/ui/tone";
import { DEFAULT_QUEUE } from "@/lib/base/actors";
import { plural } from "@/lib/base/text";
import type { PolicyIssue, Treatment } from "@/lib/policy/types";
import { type LimitFields, type Outline, type RuleFields, TESTS } from "./outline";

export const EFFECT_WORDS: Record<string, { label: string; detail: string; tone: Tone }> = {
  review: { label: "Review", detail: "A person decides.", tone: "neutral" },
  allow: {
    label: "Allow",
    detail: "The call runs with no review, unless its risk is high or the agent asks for a person.",
    tone: "success",
  },
  deny: { label: "Deny", detail: "It is rejected at once, and the agent is told which rule did it.", tone: "danger" },
  forward: {
    label: "Forward",
    detail: "An incomplete task goes to another agent, unless it needs confirming.",
    tone: "info",
  },
};

export const ruleName = ({ name }: RuleFields): string => name || "Unnamed rule";

/** The tests of a rule, apart from its condition. */
export function describeTests({ when, effect }: RuleFields): string {
  const tests = TESTS.filter((test) => when[test].length).map((test) => `${test} is ${when[test].join(" or ")}`);
  if (tests.length) return `When ${tests.join(", ")}${when.condition ? ", and" : ""}`;
  if (when.condition) return "When";
  return effect === "allow" ? "Every call" : effect === "forward" ? "Every incomplete task" : "Everything";
}

const describeLimit = ({ sum, max, per, by }: LimitFields) =>
  `at most ${sum ? `${max} of ${sum}` : plural(Number(max), "call")} in ${per}${by && ` for each ${by}`}`;

export function describeEffect(rule: RuleFields): string {
  const validity = rule.valid_for && `valid for ${rule.valid_for}`;
  const then = { escalate: `, then to ${rule.escalate_to || "managers"}`, default: ", then the default answer" }[
    rule.on_timeout
  ];
  const parts = {
    allow: ["Runs with no review", ...rule.limits.map(describeLimit), validity],
    deny: ["Rejected at once"],
    forward: [`Handed to ${rule.to_agent || "another agent"}`],
    review: [
      Number(rule.approvals) > 1
        ? `${rule.approvals} approvals in ${rule.queue || DEFAULT_QUEUE}`
        : `Decided in ${rule.queue || DEFAULT_QUEUE}`,
      rule.risk && `${rule.risk} risk`,
      rule.confirm_with && "confirmed with a passkey",
      (rule.deadline || then) && `within ${rule.deadline || "72h"}${then ?? ""}`,
      validity,
      rule.guidance && "with guidance",
      rule.grants.for && `grants of up to ${rule.grants.calls} calls in ${rule.grants.for}`,
    ],
  }[rule.effect];
  return parts?.filter(Boolean).join(" · ") ?? "";
}

export function describeTreatment({
  effect,
  queue,
  approvals,
  risk,
  passkey,
  to_agent,
  rule,
  failed,
}: Treatment): string {
  const what = {
    allow: "Allowed",
    deny: "Denied",
    forward: `Forwarded to ${to_agent}`,
    review: `${plural(approvals, "approval")} in ${queue}, ${risk} risk${passkey ? ", with a passkey" : ""}`,
  }[effect];
  return rule === null ? what : `${what} (${failed ? "the condition failed in " : ""}“${rule}”)`;
}

/** Such as `Rule “small refunds”, valid for`. Beside the YAML, it is `Line 9, rule “small refunds”, valid_for`. */
export function placeOf({ line, pointer }: PolicyIssue, outline: Outline | null, inYaml = false): string {
  const [, section, index, ...rest] = pointer.split("/");
  const item =
    (section === "rules" || section === "queues" || section === "tests") && outline?.[section][Number(index)];
  const owner = item ? `${section.slice(0, -1)} ${item.name ? `“${item.name}”` : Number(index) + 1}` : section;
  const field = rest.findLast((part) => !/^\d+$/.test(part));
  if (inYaml) return [`Line ${line}`, owner, field].filter(Boolean).join(", ");
  const place = [owner, field?.replaceAll("_", " ")].filter(Boolean).join(", ") || "the YAML";
  return place.charAt(0).toUpperCase() + place.slice(1);
}

export const issuesAt = (issues: PolicyIssue[], pointer: string): PolicyIssue[] =>
  issues.filter((issue) => `${issue.pointer}/`.startsWith(`${pointer}/`));
