"use client";

import type { ComponentType, ReactNode } from "react";
import { Section } from "@/components/ui/section";
import type { ReviewContent } from "@/lib/payloads/types";
import type { Kind, ReviewHead } from "@/lib/reviews/types";
import { CheckpointView, Staleness } from "./checkpoint-view";
import { Choices } from "./choices";
import { ClarificationLead, ClarificationView } from "./clarification-view";
import { Extras, type Label } from "./extras";
import { IncompleteTaskLead, IncompleteTaskView } from "./incomplete-task-view";
import { SnapshotLead } from "./snapshot-lead";
import { SnapshotView } from "./snapshot-view";
import { ToolFailureLead, ToolFailureView } from "./tool-failure-view";

interface KindProps<Content = ReviewContent> {
  content: Content;
  review: ReviewHead;
}

interface View<Content> {
  /** What leads the page. A checkpoint has none, because its call does. */
  Lead?: ComponentType<KindProps<Content> & { choices: ReactNode }>;
  Warning?: ComponentType<KindProps<Content>>;
  Topics: ComponentType<KindProps<Content>>;
  /** The kind's own fields that its topics have no place for. */
  labels?(content: Content): Label[];
  /** Whether its topics link to the trace. */
  showsTrace?: true;
}

const VIEWS: { [K in Kind]: View<Extract<ReviewContent, { kind: K }>> } = {
  checkpoint: {
    Warning: Staleness,
    Topics: CheckpointView,
    labels: ({ workflow_id, pending_action }) => [
      ["Workflow", workflow_id],
      ["Tool version", pending_action.tool_version],
    ],
  },
  incomplete_task: {
    Lead: IncompleteTaskLead,
    Topics: IncompleteTaskView,
    labels: ({ status }) => [["Status", status]],
  },
  tool_failure: { Lead: ToolFailureLead, Topics: ToolFailureView, showsTrace: true },
  snapshot: {
    Lead: SnapshotLead,
    Topics: SnapshotView,
    labels: ({ snapshot_version }) => [["Format version", snapshot_version]],
  },
  clarification: { Lead: ClarificationLead, Topics: ClarificationView },
};

const viewOf = ({ kind }: ReviewContent) => VIEWS[kind] as View<ReviewContent>;

export function KindLead({ content, review, onPickOption }: KindProps & { onPickOption?: (id: string) => void }) {
  const { Lead } = viewOf(content);
  return Lead && <Lead content={content} review={review} choices={<Choices review={review} onPick={onPickOption} />} />;
}

function sourceOf({ draft }: ReviewHead): string {
  if (!draft) return "In the agent's words";
  return draft.status === "done" ? "The model's draft, from the agent's raw context" : "From the agent's raw context";
}

/** The rest of the payload. One rule runs down its side, to mark all of it as the agent's. */
export function KindView({ content, review }: KindProps) {
  const { Warning, Topics, labels, showsTrace } = viewOf(content);
  return (
    <>
      {Warning && <Warning content={content} review={review} />}
      <Section
        key={review.id}
        title={sourceOf(review)}
        aside="Holdshort has not checked these claims"
        className="not-has-[h3,a,details,p]:hidden"
      >
        <div className="space-y-6 border-l-2 pl-3 md:pl-5">
          <Topics content={content} review={review} />
          <Extras content={content} ownLabels={labels?.(content) ?? []} trace={showsTrace ? null : content.trace_url} />
        </div>
      </Section>
    </>
  );
}
