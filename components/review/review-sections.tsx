import type { ReactNode } from "react";
import { KindLead, KindView } from "@/components/kinds/kind-view";
import { DraftNotice } from "@/components/model/draft-notice";
import { SummarySection } from "@/components/model/summary-section";
import type { ReviewBody, ReviewState } from "@/lib/reviews/types";
import { ExactCall } from "./exact-call";
import { Notices } from "./notices";
import { MaskedPayload } from "./reveal";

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
      {body.tool_call && <ExactCall key={body.version} review={review} call={body.tool_call} body={body} />}
      <DraftNotice state={state} />
      <KindLead content={body.content} review={review} onPickOption={onPickOption} />
      <Notices state={state} />
      {guide}
      <SummarySection state={state} />
      <KindView content={body.content} review={review} />
      <MaskedPayload review={review} />
    </>
  );
}
