"use client";

import { Section } from "@/components/ui/section";
import type { ReviewContent } from "@/lib/payloads/types";
import type { ReviewHead } from "@/lib/reviews/types";
import { CheckpointView, Staleness } from "./checkpoint-view";
import { Choices } from "./choices";
import { ClarificationLead, ClarificationView } from "./clarification-view";
import { Extras } from "./extras";
import { IncompleteTaskLead, IncompleteTaskView } from "./incomplete-task-view";
import { SnapshotLead } from "./snapshot-lead";
import { SnapshotView } from "./snapshot-view";
import { ToolFailureLead, ToolFailureView } from "./tool-failure-view";

interface KindProps {
  content: ReviewContent;
  review: ReviewHead;
}

/** What leads the page. A checkpoint has none, because its call does. */
export function KindLead({ content, review, onPickOption }: KindProps & { onPickOption?: (id: string) => void }) {
  const choices = <Choices review={review} onPick={onPickOption} />;
  switch (content.kind) {
    case "checkpoint":
      return null;
    case "incomplete_task":
      return <IncompleteTaskLead content={content} choices={choices} />;
    case "tool_failure":
      return <ToolFailureLead content={content} choices={choices} />;
    case "snapshot":
      return <SnapshotLead content={content} review={review} />;
    case "clarification":
      return <ClarificationLead content={content} choices={choices} />;
  }
}

function Topics({ content, review }: KindProps) {
  switch (content.kind) {
    case "checkpoint":
      return <CheckpointView content={content} review={review} />;
    case "incomplete_task":
      return <IncompleteTaskView content={content} />;
    case "tool_failure":
      return <ToolFailureView content={content} review={review} />;
    case "snapshot":
      return <SnapshotView content={content} />;
    case "clarification":
      return <ClarificationView content={content} />;
  }
}

function sourceOf({ draft }: ReviewHead): string {
  if (!draft) return "In the agent's words";
  return draft.status === "done" ? "The model's draft, from the agent's raw context" : "From the agent's raw context";
}

/** The rest of the payload. One rule runs down its side, to mark all of it as the agent's. */
export function KindView({ content, review }: KindProps) {
  return (
    <>
      {content.kind === "checkpoint" && <Staleness content={content} review={review} />}
      <Section
        key={review.id}
        title={sourceOf(review)}
        aside="Holdshort has not checked these claims"
        className="not-has-[h3,a,details,p]:hidden"
      >
        <div className="space-y-6 border-l-2 pl-3 md:pl-5">
          <Topics content={content} review={review} />
          <Extras content={content} />
        </div>
      </Section>
    </>
  );
}
