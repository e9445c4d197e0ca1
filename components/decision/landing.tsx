import { Callout } from "@/components/ui/callout";
import { AgentLine } from "@/components/values/agent-text";
import { plural } from "@/lib/base/text";
import type { EditPreview, ReviewHead } from "@/lib/reviews/types";

/** What the policy makes of the edited arguments, where that is news. */
export function Landing({ review, preview }: { review: ReviewHead; preview: EditPreview }) {
  const { rule, queue, risk, approvals, requires_confirmation } = preview;
  const news = [
    queue !== review.queue && `The review moves to the ${queue} queue.`,
    approvals.have === 0 &&
      "You are not in that queue, so your edit is no approval, and you will no longer see the review.",
    approvals.needed > review.approvals.needed &&
      `It needs ${plural(approvals.needed, "approval")} and not ${review.approvals.needed}.`,
    review.approvals.by.length > 0 && "The approvals so far no longer count.",
    risk !== review.risk &&
      `The risk rises to ${risk}${requires_confirmation ? ", so you will be asked to confirm" : ""}.`,
  ].filter((line) => line !== false);
  if (news.length === 0) return null;
  const title =
    rule && rule !== review.policy.rule ? `These arguments fall under the rule “${rule}”` : "With these changes";
  return (
    <Callout tone="warning" title={<AgentLine text={title} />}>
      <ul className="list-disc space-y-0.5 pl-4">
        {news.map((line) => (
          <li key={line}>{line}</li>
        ))}
      </ul>
    </Callout>
  );
}
