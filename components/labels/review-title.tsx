import { AgentLine } from "@/components/values/agent-text";
import type { ReviewHead } from "@/lib/reviews/types";
import { wordsOf } from "./kind-words";

/** A checkpoint's title is its tool and then its main values. Other titles, and that of a call with no arguments, are one piece. */
export function partsOfTitle(review: ReviewHead): { tool: string; values: string } | null {
  const { title } = review;
  const split = wordsOf(review).holdsCall ? title.indexOf(" · ") : -1;
  return split < 0 ? null : { tool: title.slice(0, split), values: title.slice(split + 3) };
}

export function ReviewTitle({ review }: { review: ReviewHead }) {
  const parts = partsOfTitle(review);
  if (!parts) return <AgentLine text={review.title} />;
  return (
    <>
      <AgentLine text={parts.tool} />
      <AgentLine text={` · ${parts.values}`} className="font-normal text-muted" />
    </>
  );
}
