"use client";

import { CodeBlock } from "@/components/ui/code-block";
import { Section } from "@/components/ui/section";
import { outcomeCommand, resumeCommand } from "@/components/workspace/curl-commands";
import type { ReviewHead } from "@/lib/reviews/types";

/** The end of the first-use guide: what the agent does with a decision. */
export function CollectGuide({ review, agentKey }: { review: ReviewHead; agentKey: string | null }) {
  const key = agentKey ?? "$HOLDSHORT_API_KEY";
  const attemptId = `by-hand-${review.id}`;
  if (review.status === "resumed") {
    return (
      <Section
        title="Last, report the outcome as the agent"
        description="The agent has run the call, and says how it went."
      >
        <CodeBlock code={outcomeCommand(location.origin, key, review.id, attemptId)} copyLabel="Copy the command" />
      </Section>
    );
  }
  return (
    <Section
      title="Now collect the decision as the agent"
      description="The reply says whether to run the call, and with which arguments. A real agent asks right after it pauses, waits for the reply, and picks a random attempt_id."
    >
      {!agentKey && <p className="text-muted">First set HOLDSHORT_API_KEY to the key of {review.agent}.</p>}
      <CodeBlock code={resumeCommand(location.origin, key, review.id, attemptId)} copyLabel="Copy the command" />
    </Section>
  );
}
