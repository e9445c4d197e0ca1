import { AgentLine } from "@/components/values/agent-text";
import type { ReviewHead } from "@/lib/reviews/types";
import { wordsOf } from "./kind-words";

/** A checkpoint's title is its tool and then a few arguments. The tool is what the eye looks for. */
export function ReviewTitle({ review }: { review: ReviewHead }) {
  const { title } = review;
  const split = wordsOf(review).holdsCall ? title.indexOf(" · ") : -1;
  if (split < 0) return <AgentLine text={title} />;
  return (
    <>
      <AgentLine text={title.slice(0, split)} />
      <AgentLine text={title.slice(split)} className="font-normal text-muted" />
    </>
  );
}
