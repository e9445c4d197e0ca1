import { Fragment } from "react";
import { wordsOf } from "@/components/labels/kind-words";
import { ReviewLink } from "@/components/labels/review-link";
import { Callout } from "@/components/ui/callout";
import { AgentLine } from "@/components/values/agent-text";
import type { ReviewHead, ReviewState } from "@/lib/reviews/types";

function aboutOwnHalt({ status, agent, handed_to }: ReviewHead): string {
  if (status === "pending")
    return "None of the task's calls can run. Requeuing or answering lifts this review's halt, and rejecting leaves it.";
  if (status === "decided" || status === "resumed")
    return `${agent} can make no calls for it. This review's halt ends when ${handed_to} reports that it succeeded, or when someone lifts it.`;
  if (status === "finished") return `${agent} can make no calls for it. This review's halt ends when someone lifts it.`;
  return "None of its calls can run. Lift this review's halt, or reopen the review to requeue or answer it.";
}

function OtherHalts({ state: { review, other_halts } }: { state: ReviewState }) {
  const isCall = wordsOf(review).holdsCall;
  const isOne = other_halts.length === 1;
  const others = `${isOne ? "Another review halts" : "Other reviews halt"} this task${review.halting ? " too" : ""}`;
  return (
    <Callout tone="warning" title={isCall ? "This call's task is halted" : others}>
      <p>
        {isCall ? "Even if approved, it cannot run" : "None of its calls can run"} until the {isOne ? "halt" : "halts"}{" "}
        of{" "}
        {other_halts.map((halt, index) => (
          <Fragment key={halt.number}>
            {index > 0 && (index === other_halts.length - 1 ? " and " : ", ")}
            <ReviewLink {...halt} />
          </Fragment>
        ))}{" "}
        {isOne ? "is" : "are"} lifted.
      </p>
    </Callout>
  );
}

export function HaltCallouts({ state }: { state: ReviewState }) {
  const { review } = state;
  const pending = review.status === "pending";
  return (
    <>
      {review.halting && (
        <Callout
          tone={pending ? "neutral" : "warning"}
          title={pending ? "This review halts its task" : "The task is still halted"}
        >
          <AgentLine text={aboutOwnHalt(review)} />
        </Callout>
      )}
      {state.other_halts.length > 0 && <OtherHalts state={state} />}
    </>
  );
}
