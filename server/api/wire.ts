import { verbatim } from "@/lib/base/json/serialize";
import type { Continuation } from "@/lib/reviews/resume/continuation";
import type { ListedReview, Review } from "@/lib/reviews/types";

// lib/ hands over JSON as text. On the wire it is JSON in place, copied without being parsed.

const wireCall = (call: { name: string | null; arguments: string } | null) =>
  call && { name: call.name, arguments: verbatim(call.arguments) };

const wireOutcome = (outcome: Review["outcome"]) =>
  outcome && { ...outcome, result: verbatim(outcome.result), error: verbatim(outcome.error) };

export const wireListed = (review: ListedReview) => ({
  ...review,
  tool_call: wireCall(review.tool_call),
  outcome: wireOutcome(review.outcome),
});

export const wireReview = (review: Review) => ({ ...wireListed(review), payload: verbatim(review.payload) });

/** What a client has most use for. A payload at its first version is left out, since the agent has posted it. */
function wireMinimal(review: Review) {
  const { id, number, url, kind, status, version, agent, handed_to, risk, priority, deadline, title } = review;
  const { session_id, task_id, correlation_id, group_id, checksum, degraded, warnings, decision, resume_token } =
    review;
  return {
    id,
    number,
    url,
    kind,
    status,
    version,
    agent,
    handed_to,
    session_id,
    task_id,
    correlation_id,
    group_id,
    risk,
    priority,
    deadline,
    title,
    tool_call: wireCall(review.tool_call),
    checksum,
    degraded,
    warnings,
    decision,
    outcome: wireOutcome(review.outcome),
    resume_token,
    payload: version > 1 ? verbatim(review.payload) : undefined,
  };
}

export const wirePreferred = (review: Review, minimal: boolean) => (minimal ? wireMinimal(review) : wireReview(review));

export const wireContinuation = ({ action, tool_call, handed_to, message, guidance, state }: Continuation) => ({
  action,
  tool_call: wireCall(tool_call) ?? undefined,
  handed_to: handed_to ?? undefined,
  message,
  plan: guidance ? { ...guidance.plan, tool_call: wireCall(guidance.plan.tool_call) } : undefined,
  prompt: guidance?.prompt,
  state: verbatim(state),
});
