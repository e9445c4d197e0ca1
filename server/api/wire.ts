import { verbatim } from "@/lib/base/json/serialize";
import type { Resumed } from "@/lib/reviews/resume/resume";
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

export const wireReview = (review: Review) => Object.assign(wireListed(review), { payload: verbatim(review.payload) });

export function wireResumed({ review, continuation }: Resumed) {
  if (!continuation) return { review: wireReview(review) };
  const { action, tool_call, handed_to, message, plan, prompt, state } = continuation;
  return {
    action,
    tool_call: wireCall(tool_call) ?? undefined,
    handed_to: handed_to ?? undefined,
    message,
    plan: { ...plan, tool_call: wireCall(plan.tool_call) },
    prompt,
    state: verbatim(state),
    review: wireReview(review),
  };
}
