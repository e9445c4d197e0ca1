import type { Tone } from "@/components/ui/tone";
import { countedAs, type DecisionType, type ReviewHead } from "@/lib/reviews/types";
import { wordsOf } from "./kind-words";

const DECIDED: Record<DecisionType, string> = {
  approve: "Approved",
  edit: "Edited",
  reject: "Rejected",
  answer: "Answered",
  requeue: "Requeued",
};

export function statusOf({ status, decision, outcome }: ReviewHead): { label: string; tone: Tone } {
  if (outcome?.status === "succeeded") return { label: "Succeeded", tone: "success" };
  if (outcome?.status === "failed") return { label: "Failed", tone: "danger" };
  if (outcome) return { label: "Outcome unknown", tone: "warning" };
  if (status === "pending") return { label: "Pending", tone: "neutral" };
  if (status === "resumed") return { label: "Resumed", tone: "info" };
  if (status === "expired") return { label: "Expired", tone: "warning" };
  if (status === "withdrawn" || !decision) return { label: "Withdrawn", tone: "neutral" };
  if (decision.grant) return { label: "Granted", tone: "info" };
  return { label: DECIDED[countedAs(decision)], tone: decision.type === "reject" ? "neutral" : "info" };
}

const BY_RULE: Partial<Record<DecisionType, string>> = { approve: "Allowed", reject: "Denied", requeue: "Forwarded" };

const approversOf = ({ by }: ReviewHead["approvals"]) => new Intl.ListFormat("en").format(by.map(({ name }) => name));

/** Null where one approval is enough. */
export function approvalsOf({ approvals }: ReviewHead): string | null {
  const { needed, by } = approvals;
  if (needed === 1) return null;
  return `${by.length} of ${needed} approvals${by.length ? `, by ${approversOf(approvals)}` : ""}`;
}

/** Who ended the wait, and how. */
export function endingOf({ status, decision, agent, approvals, policy }: ReviewHead): string {
  if (status === "withdrawn") return `Withdrawn by ${agent}`;
  if (status === "expired" || !decision) return "Expired with no decision";
  if (decision.stopped_by) return `Rejected in a stop of the run by ${decision.stopped_by.name}`;
  if (decision.grant) return `Approved by a grant of ${decision.grant.by.name}`;
  if (decision.by.type === "timeout") return "Answered with the default at the deadline";
  if (decision.by.type === "policy" && policy.rule)
    return `${BY_RULE[decision.type]} by the rule “${decision.by.name}”`;
  const approvers = approvals.by.length > 1 ? approversOf(approvals) : decision.by.name;
  if (decision.edited_by) return `Edited by ${decision.edited_by.name}, and approved by ${approvers}`;
  return `${decision.type === "edit" ? "Edited and approved" : DECIDED[decision.type]} by ${approvers}`;
}

/** What has happened since, or is awaited. */
export function progressOf(review: ReviewHead): string {
  const { status, outcome } = review;
  const agent = review.handed_to ?? review.agent;
  if (outcome?.status === "unknown") return `${agent} resumed, and the outcome is unknown.`;
  if (outcome) return `${agent} resumed, and it ${outcome.status}.`;
  if (status === "decided") return `Waiting for ${agent} to resume.`;
  if (status === "resumed") return `${agent} has resumed. Waiting for the outcome.`;
  if (review.halting) return "The task stays halted.";
  if (review.reopening?.restored_at) return "Nothing has run since the restore.";
  return wordsOf(review).holdsCall ? "The call did not run." : "The agent does not go on.";
}

/** Completes "At the deadline, …". */
export function timeoutOf(review: ReviewHead): string {
  if (review.escalates_to) return `it moves to the ${review.escalates_to} queue`;
  const fallback = review.options.find((option) => option.id === review.default_option);
  if (review.on_timeout === "default" && fallback && !review.requires_confirmation && !review.halting) {
    return `it is answered with “${fallback.label}”`;
  }
  return wordsOf(review).holdsCall ? "it expires and nothing runs" : "it expires";
}
