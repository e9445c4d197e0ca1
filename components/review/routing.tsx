import { Fact, Facts } from "@/components/ui/facts";
import { Section } from "@/components/ui/section";
import { AgentLine, AgentText } from "@/components/values/agent-text";
import type { ReviewHead } from "@/lib/reviews/types";
import { approvalsOf } from "./words";

/** Why the review is where it is. */
export function Routing({ review }: { review: ReviewHead }) {
  const { version, rule, reason } = review.policy;
  const approvals = approvalsOf(review);
  return (
    <Section title="Policy" aside={version !== null && `Version ${version}`} className="border-t pt-6">
      <Facts>
        <Fact label="Rule">{rule && <AgentLine text={rule} />}</Fact>
        <Fact label="Why">{version !== null && reason && <AgentText text={reason} />}</Fact>
        <Fact label="Queue">
          <AgentLine text={review.queue} />
        </Fact>
        <Fact label="Approvals">{approvals && <AgentText text={approvals} />}</Fact>
      </Facts>
    </Section>
  );
}
