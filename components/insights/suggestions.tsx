import { ButtonLink } from "@/components/ui/button";
import { Section } from "@/components/ui/section";
import { MarkedText } from "@/components/values/marked-text";
import { SUGGESTION_DAYS, type Suggestion } from "@/lib/insights/types";
import { ListLink } from "./list-link";
import { formatLocalCount, formatWait } from "./words";

interface SuggestionsProps {
  suggestions: Suggestion[];
  minimum: number;
  isAdmin: boolean;
}

export function Suggestions({ suggestions, minimum, isAdmin }: SuggestionsProps) {
  return (
    <Section
      title="Always approved"
      description={`In the last ${SUGGESTION_DAYS} days, no call of these tools was edited, rejected, failed or of high risk. A rule could spare people the work.`}
    >
      {suggestions.length ? (
        <ul aria-label="Suggested rules" className="divide-y rounded-lg border">
          {suggestions.map(({ agent, tool, approvals, median_ms, filters, rule }) => (
            <li key={`${agent} ${tool}`} className="flex flex-wrap items-center justify-between gap-3 px-4 py-3">
              <div className="min-w-0 wrap-anywhere">
                <p>
                  <code className="text-xs font-medium">
                    <MarkedText text={tool} exact />
                  </code>{" "}
                  <span className="text-muted">from</span> {agent}
                </p>
                <p className="text-muted">
                  <ListLink filters={filters} className="link">
                    {formatLocalCount(approvals)} approvals
                  </ListLink>
                  , after a median wait of {formatWait(median_ms)}
                </p>
              </div>
              {isAdmin ? (
                <ButtonLink
                  prefetch={false}
                  href={`/settings/policy?${new URLSearchParams({ suggest: JSON.stringify(rule) })}`}
                >
                  Try an allow rule<span className="sr-only"> for {tool}</span>
                </ButtonLink>
              ) : (
                <p className="text-xs text-muted">An admin can try an allow rule from here.</p>
              )}
            </li>
          ))}
        </ul>
      ) : (
        <p className="rounded-lg border px-4 py-6 text-center text-muted">
          No tool that still goes to a person has {minimum} approvals and a clean record.
        </p>
      )}
    </Section>
  );
}
