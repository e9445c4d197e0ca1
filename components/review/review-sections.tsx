import type { ReactNode } from "react";
import { Concerns } from "@/components/evidence/concerns";
import { EffectsCard } from "@/components/evidence/effects";
import { GuidanceNotes } from "@/components/evidence/guidance";
import { PreviewCard } from "@/components/evidence/preview";
import { LaterResults, RecordCard } from "@/components/evidence/record";
import { Request } from "@/components/evidence/request";
import { Sources } from "@/components/evidence/sources";
import { KindBeside, KindLead, KindReason, KindView, KindWarning } from "@/components/kinds/kind-view";
import { Fold } from "@/components/kinds/parts";
import { DraftCallout } from "@/components/model/draft-callout";
import { SummarySection } from "@/components/model/summary-section";
import { cn } from "@/components/ui/cn";
import { AgentText } from "@/components/values/agent-text";
import type { ReviewBody, ReviewState } from "@/lib/reviews/types";
import { Callouts } from "./callouts";
import { ColleagueComment } from "./colleague-comment";
import { ExactCall } from "./exact-call";
import { Precedent } from "./precedent";
import { MaskedPayload } from "./reveal";
import { SessionSoFar } from "./session-so-far";
import { Turn } from "./turn";

export const TWO_COLUMNS = "grid grid-cols-1 items-start gap-x-6 gap-y-4 @[52rem]/review:grid-cols-2";
const STACK = "flex min-w-0 flex-col gap-4";

interface FirstScreenProps {
  state: ReviewState;
  body: ReviewBody;
  guide: ReactNode;
  onPickOption?: (id: string) => void;
}

/** The template only repeats what the first screen shows, so it stands there only as the place of a model's summary. */
const showsSummary = ({ review, summary_progress }: ReviewState) =>
  review.summary.source === "model" || summary_progress !== null;

/**
 * What is asked, then the evidence, then what helps to judge it. A phone shows the three in that order. A wide pane puts
 * the evidence beside the other two.
 */
export function FirstScreen({ state, body, guide, onPickOption }: FirstScreenProps) {
  const { review } = state;
  const { content, evidence, tool_call } = body;
  const hasEvidence = !tool_call || evidence.record !== null || evidence.request.length > 1;
  const found = (
    <>
      <Request passages={evidence.request}>
        <KindReason content={content} review={review} />
      </Request>
      {evidence.record && <RecordCard record={evidence.record} />}
      <KindBeside content={content} review={review} />
    </>
  );
  const judging = (
    <>
      <GuidanceNotes guidance={body.guidance} />
      <Concerns concerns={review.summary.concerns} />
      {evidence.record && <LaterResults record={evidence.record} />}
      {showsSummary(state) && <SummarySection state={state} />}
      <Turn id={review.id} />
      <SessionSoFar review={review} />
      {tool_call && <Precedent id={review.id} />}
    </>
  );
  return (
    <Sources key={body.version} body={body}>
      <ColleagueComment state={state} />
      <div className={cn(TWO_COLUMNS, hasEvidence ? "grid-rows-[auto_1fr]" : "@[52rem]/review:grid-cols-[3fr_2fr]")}>
        <div className={STACK}>
          {tool_call && <ExactCall review={review} call={tool_call} body={body} />}
          {body.effects.map((effects) => (
            <EffectsCard key={effects.argument} effects={effects} />
          ))}
          {"preview" in content && <PreviewCard content={content} outdated={body.changes.length > 0} />}
          <DraftCallout state={state} />
          <KindLead content={content} review={review} onPickOption={onPickOption} />
          <KindWarning content={content} review={review} />
          <Callouts state={state} />
          {guide}
        </div>
        <div className={cn(STACK, hasEvidence && "@[52rem]/review:row-span-2")}>
          {found}
          {!hasEvidence && judging}
        </div>
        {hasEvidence && <div className={STACK}>{judging}</div>}
      </div>
    </Sources>
  );
}

/** All that the first screen leaves out of the payload. */
export function RestOfPayload({ state, body }: Pick<FirstScreenProps, "state" | "body">) {
  const { review } = state;
  return (
    <>
      <KindView content={body.content} review={review} />
      <MaskedPayload review={review} />
      {!showsSummary(state) && (
        <Fold label="The summary that notifications and the audit history give">
          <AgentText text={review.summary.text} className="block" />
        </Fold>
      )}
    </>
  );
}
