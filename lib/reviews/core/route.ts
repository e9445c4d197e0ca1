import { DEFAULT_QUEUE, MANAGERS_QUEUE } from "@/lib/base/actors";
import type { JsonObject } from "@/lib/base/json/value";
import { highest } from "@/lib/payloads/envelope";
import { traitsOf } from "@/lib/payloads/kinds";
import type { Envelope } from "@/lib/payloads/kinds/reading";
import type { Policy } from "@/lib/policy/compile";
import { explainMatch } from "@/lib/policy/explain";
import { type Gate, gateOf } from "@/lib/policy/gate";
import { type Match, matchPolicy } from "@/lib/policy/match";
import type { Call } from "@/lib/policy/subject";
import type { Rule } from "@/lib/policy/types";
import type { ReviewRow } from "@/lib/reviews/store/read-review";
import type { Asked, Level } from "@/lib/reviews/types";

export type Route = Pick<
  ReviewRow,
  | "risk"
  | "priority"
  | "queue"
  | "queued"
  | "requiresConfirmation"
  | "requiresPasskey"
  | "approvalsNeeded"
  | "timeoutMs"
  | "onTimeout"
  | "escalateTo"
  | "validForMs"
  | "routing"
>;

export interface Routable
  extends Pick<ReviewRow, "agent" | "kind" | "tool" | "degraded" | "allowedDecisions" | "asked"> {
  call: Call | null;
  payload: JsonObject;
  /** Masked in the explanation. */
  secrets: string[];
  reopened?: boolean;
  /** Its session is stopped. */
  isStopped?: boolean;
  now: Date;
  /** By rule, why its limits leave no room for the call. */
  reached?: ReadonlyMap<string, string>;
}

export const highestRisk = (...levels: (Level | null | undefined)[]): Level => highest(levels) ?? "medium";

export const isHighRisk = (risk: Level | null): boolean => risk === "high" || risk === "critical";

export const askedBy = (envelope: Envelope, toolRisk: Level | null, policy: Policy): Asked => ({
  risk: highest([envelope.risk, toolRisk]),
  toolRisk,
  priority: envelope.priority,
  confirmation: envelope.asksForConfirmation,
  authority: envelope.approvalAuthority?.trim().toLowerCase() ?? null,
  timeoutMs: envelope.timeoutMs,
  onTimeout: envelope.onTimeout,
  policyVersion: policy.version,
});

export const toolRiskOf = ({ toolRisk, risk }: Asked): Level | null => (toolRisk === undefined ? risk : toolRisk);

export const namesQueue = ({ candidates, skipped }: Match): boolean =>
  candidates.some(({ rule }) => rule.queue !== undefined) || skipped?.rule.queue !== undefined;

function whyPerson({ asked, kind, allowedDecisions, reopened, isStopped }: Routable): string | null {
  if (isStopped) return "its session is stopped";
  if (reopened) return "the review was reopened";
  if (isHighRisk(asked.risk)) return `the risk is ${asked.risk}`;
  if (asked.confirmation) return "the agent asked for a person";
  const automatic = traitsOf({ kind }).automaticDecision;
  if (automatic === null) return "only a person decides this kind";
  return allowedDecisions.includes(automatic) ? null : `the agent does not offer ${automatic}`;
}

/** Only a clarification may say whom it is for. The sender of a call could otherwise pick its own reviewers. */
function queueWithoutRule(policy: Policy, { kind, asked: { authority } }: Routable): string {
  if (!traitsOf({ kind }).asksQuestion || authority === null) return DEFAULT_QUEUE;
  return policy.queues.includes(authority) ? authority : MANAGERS_QUEUE;
}

/** A call meets the rules also as it would if its agent had named no priority, and as if it had named no risk either. */
function prioritiesOf({ kind, asked }: Routable): Level[] {
  const ofRisk = highestRisk(asked.risk);
  const given = asked.priority ?? ofRisk;
  if (!traitsOf({ kind }).runsTool) return [...new Set([given, highestRisk(given, asked.risk)])];
  return [...new Set([given, ofRisk, highestRisk(toolRiskOf(asked))])];
}

/** By cutting a rule's deadline short, or escalating where no rule does, an agent could reach the people on the ladder. */
function hastensEscalation({ kind, asked }: Routable, rules: Rule[], gate: Gate): boolean {
  if (!traitsOf({ kind }).runsTool || gate.onTimeout !== "escalate") return false;
  const isShortened = (asked.timeoutMs ?? Infinity) < gate.deadlineMs && rules.some(({ deadline }) => deadline);
  return isShortened || rules.every(({ on_timeout }) => !on_timeout);
}

/** Who decides, how carefully and by when. What the agent sent can only make this stricter. */
export function routeReview(policy: Policy, review: Routable): { route: Route; match: Match } {
  const { asked, allowedDecisions } = review;
  const needsPerson = whyPerson(review);
  const match = matchPolicy(policy, { ...review, priorities: prioritiesOf(review), needsPerson });
  const rules = match.candidates.map(({ rule }) => rule);
  const unchecked = match.candidates.filter(({ failure }) => failure).map(({ rule }) => rule.name);
  const guided = [...rules, match.skipped?.rule].flatMap((rule) => (rule?.guidance ? rule.name : []));
  const limits = Array.from(review.reached ?? [], ([rule, reason]) => ({ rule, reason }));
  const gate = gateOf(match, { queue: queueWithoutRule(policy, review), onTimeout: asked.onTimeout ?? "abort" });
  const passes = traitsOf(review).handsOnState && rules.length === 0 && !review.degraded && !needsPerson;
  const effect = match.decidedBy?.effect ?? (passes ? "allow" : "review");
  const risk = highestRisk(asked.risk, gate.risk);
  const takesApprovals = allowedDecisions.includes("approve") || allowedDecisions.includes("edit");
  // People are mailed from medium up by default, so no agent can keep such a review from them.
  const isWeighty = gate.approvals > 1 || gate.passkey || isHighRisk(highestRisk(gate.risk, toolRiskOf(asked)));
  const route = {
    risk,
    priority: highestRisk(asked.priority ?? risk, isWeighty ? "medium" : null),
    queue: gate.queue,
    queued: effect === "review" || namesQueue(match),
    requiresConfirmation: isHighRisk(risk) || asked.confirmation || gate.passkey,
    requiresPasskey: gate.passkey,
    approvalsNeeded: takesApprovals ? gate.approvals : 1,
    timeoutMs: Math.min(asked.timeoutMs ?? gate.deadlineMs, gate.deadlineMs),
    onTimeout: gate.onTimeout,
    escalateTo: hastensEscalation(review, rules, gate) ? [MANAGERS_QUEUE] : gate.escalateTo,
    validForMs: gate.validForMs,
    routing: {
      version: policy.version,
      rule: rules[0]?.name ?? null,
      effect,
      reason: explainMatch(match, review.secrets),
      ...(unchecked.length > 0 && { unchecked }),
      ...(guided.length > 0 && { guided }),
      ...(limits.length > 0 && { limits }),
    },
  };
  return { route, match };
}
