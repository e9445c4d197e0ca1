import { ArrowRight, ChevronRight } from "lucide-react";
import { cn } from "@/components/ui/cn";
import { Time } from "@/components/ui/time";
import { TONE_FILL, TONE_TEXT } from "@/components/ui/tone";
import { AgentLine } from "@/components/values/agent-text";
import { plural } from "@/lib/base/text";
import { DIFFERENCE_TYPES, type Difference, type DifferenceType, type DryRun } from "@/lib/policy/types";
import { describeTreatment } from "./words";

/** Each follows a count of reviews. */
const HEADINGS: Record<DifferenceType, string> = {
  overruled: "that a person rejected, edited or answered would pass unseen",
  unreviewed: "would pass without a person",
  denied: "would be denied",
  reviewed: "would now go to a person",
  rerouted: "would get another queue, risk, receiver or number of approvals",
};

function Example({ review, human, was, would }: Difference) {
  return (
    <li className="space-y-0.5 px-3 py-2">
      <div className="flex items-baseline justify-between gap-3">
        <a href={`/reviews/${review.id}`} target="_blank" rel="noreferrer" className="link min-w-0 font-medium">
          #{review.number} <AgentLine text={review.title} />
        </a>
        <Time at={review.created_at} className="shrink-0 text-xs text-muted" />
      </div>
      {human && (
        <AgentLine text={`${human.by} ${human.did} it${human.note ? `: “${human.note}”` : ""}`} className="block" />
      )}
      <p className="text-xs/5 text-muted">
        <AgentLine text={`${review.agent}: ${describeTreatment(was)}`} />{" "}
        <ArrowRight role="img" aria-label="would become" className="inline size-3" />{" "}
        <AgentLine text={describeTreatment(would)} className="text-ink" />
      </p>
    </li>
  );
}

export function Differences({ differences }: Pick<DryRun, "differences">) {
  return DIFFERENCE_TYPES.filter((type) => differences[type].count > 0).map((type, index) => {
    const { count, examples } = differences[type];
    const grave = type === "overruled";
    return (
      <details
        key={type}
        open={grave || (index === 0 && count <= 5)}
        className={cn("group overflow-hidden rounded-lg border", grave && TONE_FILL.danger)}
      >
        <summary
          className={cn(
            "flex gap-2 px-3 py-2.5 font-medium focus-visible:-outline-offset-2",
            grave && TONE_TEXT.danger,
          )}
        >
          <ChevronRight aria-hidden className="mt-0.5 size-4 shrink-0 group-open:rotate-90" />
          {plural(count, "review")} {HEADINGS[type]}
        </summary>
        <ul className="divide-y border-t bg-surface">
          {examples.map((example) => (
            <Example key={example.review.id} {...example} />
          ))}
          {count > examples.length && <li className="px-3 py-2 text-muted">And {count - examples.length} older.</li>}
        </ul>
      </details>
    );
  });
}
