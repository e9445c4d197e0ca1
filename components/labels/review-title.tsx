import { AgentLine } from "@/components/values/agent-text";
import type { ReviewHead } from "@/lib/reviews/types";

/** A checkpoint's title is its tool and then a few arguments. The tool is what the eye looks for. */
export function ReviewTitle({ review: { kind, title } }: { review: ReviewHead }) {
  const split = kind === "checkpoint" ? title.indexOf(" · ") : -1;
  if (split < 0) return <AgentLine text={title} />;
  return (
    <>
      <AgentLine text={title.slice(0, split)} />
      <AgentLine text={title.slice(split)} className="font-normal text-muted" />
    </>
  );
}
