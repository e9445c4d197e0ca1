import { CopyButton } from "@/components/ui/copy-button";
import { Fact, Facts } from "@/components/ui/facts";
import { Section } from "@/components/ui/section";
import { AgentLine } from "@/components/values/agent-text";
import type { ReviewHead } from "@/lib/reviews/types";

export function Identifiers({ review }: { review: ReviewHead }) {
  const ids = [
    ["Review", review.id],
    ["Correlation", review.correlation_id],
    ["Session", review.session_id],
    ["Task", review.task_id],
    ["Group", review.group_id],
  ] as const;
  return (
    <Section title="Identifiers" className="border-t pt-6">
      <Facts className="gap-y-0.5 text-xs/6">
        {ids.map(([label, id]) => (
          <Fact key={label} label={label}>
            {id && (
              <span className="flex items-start gap-1">
                <AgentLine mono text={id} />
                <CopyButton text={id} label={`Copy the ${label.toLowerCase()} id`} />
              </span>
            )}
          </Fact>
        ))}
        <Fact label="Version">{review.version}</Fact>
      </Facts>
    </Section>
  );
}
