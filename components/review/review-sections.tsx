import type { ReactNode } from "react";
import { KindLead, KindView } from "@/components/kinds/kind-view";
import { DraftCallout } from "@/components/model/draft-callout";
import { SummarySection } from "@/components/model/summary-section";
import type { ReviewBody, ReviewState } from "@/lib/reviews/types";
import { Callouts } from "./callouts";
import { ColleagueComment } from "./colleague-comment";
import { ExactCall } from "./exact-call";
import { Precedent } from "./precedent";
import { MaskedPayload } from "./reveal";
import { Turn } from "./turn";

interface ReviewSectionsProps {
  state: ReviewState;
  body: ReviewBody;
  guide: ReactNode;
  onPickOption?: (id: string) => void;
}

/** What is being asked comes first. A summary never stands in for it. */
export function ReviewSections({ state, body, guide, onPickOption }: ReviewSectionsProps) {
  const { review } = state;
  return (
    <>
      <ColleagueComment state={state} />
      {body.tool_call && <ExactCall key={body.version} review={review} call={body.tool_call} body={body} />}
      {body.tool_call && (
        <div className="-mt-5 mb-5">
          <Precedent id={review.id} />
        </div>
      )}
      <DraftCallout state={state} />
      <KindLead content={body.content} review={review} onPickOption={onPickOption} />
      <Callouts state={state} />
      {guide}
      <Turn id={review.id} />
      <SummarySection state={state} />
      <KindView content={body.content} review={review} />
      <MaskedPayload review={review} />
    </>
  );
}
