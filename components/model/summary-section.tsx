import { LoaderCircle, RefreshCw } from "lucide-react";
import { useState, useTransition } from "react";
import { callAction } from "@/components/browser/requests";
import { Button } from "@/components/ui/button";
import { Fact, Facts } from "@/components/ui/facts";
import { Section } from "@/components/ui/section";
import { AgentLine, AgentText } from "@/components/values/agent-text";
import { useRefresh } from "@/components/workspace/use-review";
import { useWorkspace } from "@/components/workspace/workspace";
import { can } from "@/lib/base/permissions";
import { plural } from "@/lib/base/text";
import type { ReviewHead, ReviewState, Summary, SummaryProgress } from "@/lib/reviews/types";
import { requestSummaryAction } from "@/web/actions/reviews";
import { RESULTS } from "./words";

const PARTS = [
  ["asked", "What is asked"],
  ["why", "Why"],
  ["will_happen", "What will happen"],
  ["undo", "Can it be undone"],
  ["check", "What to check"],
] as const;

function Source({ review: { summary, draft } }: { review: ReviewHead }) {
  if (summary.source === "model") return <AgentLine text={`Written by ${summary.model}, and may be wrong`} />;
  return `Put together by Holdshort from ${draft?.status === "done" ? "the model's draft" : "what the agent sent"}`;
}

function Body({ summary: { text, parts, trimmed, prompt_cut, unverified_concerns } }: { summary: Summary }) {
  if (!parts) return <AgentText text={text} className="block" />;
  return (
    <>
      <Facts className="max-sm:grid-cols-1 max-sm:gap-y-0 max-sm:[&>dd+dt]:mt-2 sm:grid-cols-[7.5rem_minmax(0,1fr)]">
        {PARTS.map(([part, label]) => (
          <Fact key={part} label={label}>
            <AgentText text={parts[part]} className="block" />
          </Fact>
        ))}
      </Facts>
      {unverified_concerns && (
        <p className="text-xs text-warning">
          Holdshort left out {plural(unverified_concerns, "concern")} of the model's, which it could not match to the
          data.
        </p>
      )}
      {prompt_cut && (
        <p className="text-xs text-warning">
          The model's server seems to have cut the prompt, so the model may have missed the call or the guidance. An
          admin can give it a larger context window.
        </p>
      )}
      {trimmed && (
        <p className="text-xs text-warning">
          The context was trimmed to fit, so the model did not read all of it. This page shows the whole.
        </p>
      )}
    </>
  );
}

function Progress({ id, progress }: { id: string; progress: SummaryProgress }) {
  const mayAsk = can(useWorkspace().user, "review.decide");
  const [error, setError] = useState<string | null>(null);
  const [asking, start] = useTransition();
  const refresh = useRefresh(id);
  const writing = asking || progress.writing;
  const ask = () => {
    if (writing) return;
    start(async () => {
      const result = await callAction(() => requestSummaryAction(id));
      setError(result.ok ? null : result.message);
      await refresh();
    });
  };
  const failure = progress.failure && `${RESULTS[progress.failure].sentence}, so this summary stays.`;
  return (
    <div className="flex min-h-7 items-center gap-3 text-xs text-muted">
      {mayAsk && (
        // Not `disabled`, which would drop the keyboard's focus.
        <Button size="sm" aria-disabled={writing} className="aria-disabled:opacity-50" onClick={ask}>
          <RefreshCw aria-hidden />
          New summary
        </Button>
      )}
      <p aria-live="polite" className="flex items-center gap-1.5">
        {writing && <LoaderCircle aria-hidden className="size-3.5 shrink-0 motion-safe:animate-spin" />}
        {writing ? "The model is writing one. You need not wait." : (error ?? failure)}
      </p>
    </div>
  );
}

export function SummarySection({ state: { review, summary_progress } }: { state: ReviewState }) {
  return (
    <Section title="Summary" aside={<Source review={review} />}>
      <Body summary={review.summary} />
      {summary_progress && <Progress key={review.id} id={review.id} progress={summary_progress} />}
    </Section>
  );
}
