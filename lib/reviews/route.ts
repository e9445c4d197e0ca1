import { DEFAULT_QUEUE, MANAGERS_QUEUE } from "@/lib/access/types";
import { parseDuration } from "@/lib/duration";
import type { JsonObject } from "@/lib/json/value";
import { highest } from "@/lib/payloads/envelope";
import type { Envelope } from "@/lib/payloads/reading";
import type { Policy } from "@/lib/policy/compile";
import { explainMatch } from "@/lib/policy/explain";
import { matchPolicy } from "@/lib/policy/match";
import type { Rule } from "@/lib/policy/types";
import type { ReviewRow } from "./stored";
import type { Asked, Level } from "./types";

const HOUR_MS = 3_600_000;
const DEFAULT_TIMEOUT_MS = 72 * HOUR_MS;
const DEFAULT_VALID_FOR_MS = 24 * HOUR_MS;

export type Route = Pick<
  ReviewRow,
  | "risk"
  | "priority"
  | "queue"
  | "requiresConfirmation"
  | "approvalsNeeded"
  | "timeoutMs"
  | "onTimeout"
  | "escalateTo"
  | "validForMs"
  | "routing"
>;

export interface Routable
  extends Pick<ReviewRow, "agent" | "kind" | "tool" | "degraded" | "allowedDecisions" | "asked"> {
  args: JsonObject | null;
  payload: JsonObject;
  /** Masked in the explanation. */
  secrets: string[];
  reopened?: boolean;
}

export const highestRisk = (...levels: (Level | null | undefined)[]): Level => highest(levels) ?? "medium";

export const isHighRisk = (risk: Level | null): boolean => risk === "high" || risk === "critical";

export const askedBy = (envelope: Envelope, toolRisk: Level | null, policy: Policy): Asked => ({
  risk: highest([envelope.risk, toolRisk]),
  priority: envelope.priority,
  confirmation: envelope.asksForConfirmation,
  authority: envelope.approvalAuthority?.trim().toLowerCase() ?? null,
  timeoutMs: envelope.timeoutMs,
  onTimeout: envelope.onTimeout,
  policyVersion: policy.version,
});

function whyPerson({ asked, kind, allowedDecisions, reopened }: Routable): string | null {
  if (reopened) return "the review was reopened";
  if (isHighRisk(asked.risk)) return `the risk is ${asked.risk}`;
  if (asked.confirmation) return "the agent asked for a person";
  const automatic = kind === "incomplete_task" ? "requeue" : "approve";
  return allowedDecisions.includes(automatic) ? null : `the agent does not offer ${automatic}`;
}

/** A rule's queue comes before the authority that the agent names, or the agent could pick its own reviewers. */
function queueFor(policy: Policy, rule: Rule | null, { authority }: Asked): string {
  if (rule?.queue || authority === null) return rule?.queue ?? DEFAULT_QUEUE;
  return policy.queues.includes(authority) ? authority : MANAGERS_QUEUE;
}

/** Who decides, how carefully and by when. What the agent sent can only make this stricter. */
export function routeReview(policy: Policy, review: Routable): { route: Route; rule: Rule | null; failed: boolean } {
  const { asked, kind, allowedDecisions } = review;
  const needsPerson = whyPerson(review);
  const match = matchPolicy(policy, { ...review, priority: asked.priority ?? highestRisk(asked.risk), needsPerson });
  const { rule } = match;
  const passes = kind === "snapshot" && !review.degraded && !needsPerson;
  const risk = highestRisk(asked.risk, rule?.risk);
  const takesApprovals = allowedDecisions.includes("approve") || allowedDecisions.includes("edit");
  const longest = parseDuration(rule?.deadline ?? "") ?? DEFAULT_TIMEOUT_MS;
  const route = {
    risk,
    priority: asked.priority ?? risk,
    queue: queueFor(policy, rule, asked),
    requiresConfirmation: isHighRisk(risk) || asked.confirmation,
    approvalsNeeded: takesApprovals ? (rule?.approvals ?? 1) : 1,
    timeoutMs: Math.min(asked.timeoutMs ?? longest, longest),
    onTimeout: rule?.on_timeout ?? asked.onTimeout ?? "abort",
    escalateTo: rule?.escalate_to ?? [MANAGERS_QUEUE],
    validForMs: parseDuration(rule?.valid_for ?? "") ?? DEFAULT_VALID_FOR_MS,
    routing: {
      version: policy.version,
      rule: rule?.name ?? null,
      effect: match.rule ? match.effect : passes ? ("allow" as const) : ("review" as const),
      reason: explainMatch(match, review.secrets),
    },
  };
  return { route, rule, failed: Boolean(match.rule && match.failure) };
}
