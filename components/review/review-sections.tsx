import type { ReactNode } from "react";
import { KindLead, KindView } from "@/components/kinds/kind-view";
import { Section } from "@/components/ui/section";
import { AgentLine, AgentText } from "@/components/values/agent-text";
import type { ReviewBody, ReviewState, Summary } from "@/lib/reviews/types";
import { ExactCall } from "./exact-call";
import { Notices } from "./notices";
import { MaskedPayload } from "./reveal";

interface ReviewSectionsProps {
  state: ReviewState;
  body: ReviewBody;
  guide: ReactNode;
  onPickOption?: (id: string) => void;
}

function SummarySource({ summary }: { summary: Summary }) {
  if (summary.source === "template") return "Put together by Holdshort from what the agent sent";
  return <AgentLine text={`Written by ${summary.model ?? "a model"}, and may be wrong`} />;
}

/** What is being asked comes first. A summary never stands in for it. */
export function ReviewSections({ state, body, guide, onPickOption }: ReviewSectionsProps) {
  const { review } = state;
  return (
    <>
      {body.tool_call && <ExactCall key={body.version} review={review} call={body.tool_call} body={body} />}
      <KindLead content={body.content} review={review} onPickOption={onPickOption} />
      <Notices state={state} />
      {guide}
      <Section title="Summary" aside={<SummarySource summary={review.summary} />}>
        <AgentText text={review.summary.text} className="block" />
      </Section>
      <KindView content={body.content} review={review} />
      <MaskedPayload review={review} />
    </>
  );
}
