import { approvalsOf } from "@/components/labels/words";
import { Callout } from "@/components/ui/callout";
import { Fact, Facts } from "@/components/ui/facts";
import { Section } from "@/components/ui/section";
import { AgentLine, AgentText } from "@/components/values/agent-text";
import type { ReviewHead } from "@/lib/reviews/types";

export function UncheckedRules({ review: { policy, status } }: { review: ReviewHead }) {
  if (!policy.unchecked || status !== "pending") return null;
  const names = policy.unchecked.map((name) => `“${name}”`).join(", ");
  const title = `The ${policy.unchecked.length === 1 ? "rule" : "rules"} ${names} could not be checked`;
  return (
    <Callout tone="warning" title={<AgentText text={title} />}>
      <p>An argument may be missing, or of a type that the rule does not expect. Apply the rule yourself.</p>
      {policy.reason && <AgentText text={policy.reason} className="quoted block" />}
    </Callout>
  );
}

export function ReachedLimits({ review: { policy, status } }: { review: ReviewHead }) {
  if (!policy.limits || status !== "pending") return null;
  return (
    <Callout tone="warning" title="A limit sent this to you">
      {policy.limits.map(({ rule, reason }) => (
        <AgentText key={rule} text={`The rule “${rule}” would allow it, but ${reason}.`} className="block" />
      ))}
    </Callout>
  );
}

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
