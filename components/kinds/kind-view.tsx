"use client";

import type { ComponentType, ReactNode } from "react";
import { Section } from "@/components/ui/section";
import type { ReviewContent } from "@/lib/payloads/types";
import type { Kind, ReviewHead } from "@/lib/reviews/types";
import { CheckpointReason, CheckpointView, Staleness } from "./checkpoint-view";
import { Choices } from "./choices";
import { ClarificationBeside, ClarificationLead, ClarificationView } from "./clarification-view";
import { Extras, type Label } from "./extras";
import { IncompleteTaskBeside, IncompleteTaskLead, IncompleteTaskView } from "./incomplete-task-view";
import { SnapshotLead } from "./snapshot-lead";
import { SnapshotBeside, SnapshotView } from "./snapshot-view";
import { ToolFailureBeside, ToolFailureLead, ToolFailureView } from "./tool-failure-view";

interface KindProps<Content = ReviewContent> {
  content: Content;
  review: ReviewHead;
}

interface View<Content> {
  /** What leads the page. A checkpoint has none, because its call does. */
  Lead?: ComponentType<KindProps<Content> & { choices: ReactNode }>;
  /** Rows that go with the user's request. */
  Reason?: ComponentType<KindProps<Content>>;
  /** The topics that a decision needs most, which stand beside the lead. */
  Beside?: ComponentType<KindProps<Content>>;
  Warning?: ComponentType<KindProps<Content>>;
  Topics: ComponentType<KindProps<Content>>;
  /** The kind's own fields that its topics have no place for. */
  labels?(content: Content): Label[];
  /** Whether its topics link to the trace. */
  showsTrace?: true;
}

const VIEWS: { [K in Kind]: View<Extract<ReviewContent, { kind: K }>> } = {
  checkpoint: {
    Reason: CheckpointReason,
    Warning: Staleness,
    Topics: CheckpointView,
    labels: ({ workflow_id, pending_action }) => [
      ["Workflow", workflow_id],
      ["Tool version", pending_action.tool_version],
    ],
  },
  incomplete_task: {
    Lead: IncompleteTaskLead,
    Beside: IncompleteTaskBeside,
    Topics: IncompleteTaskView,
    labels: ({ status }) => [["Status", status]],
  },
  tool_failure: { Lead: ToolFailureLead, Beside: ToolFailureBeside, Topics: ToolFailureView, showsTrace: true },
  snapshot: {
    Lead: SnapshotLead,
    Beside: SnapshotBeside,
    Topics: SnapshotView,
    labels: ({ snapshot_version }) => [["Format version", snapshot_version]],
  },
  clarification: { Lead: ClarificationLead, Beside: ClarificationBeside, Topics: ClarificationView },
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

/** One rule runs down its side, to mark all of it as the agent's. */
function Claims({ title, children }: { title: string; children: ReactNode }) {
  return (
    <Section title={title} aside="Holdshort has not checked these claims" className="not-has-[h3,a,details,p]:hidden">
      <div className="space-y-5 border-l-2 pl-3 md:pl-4">{children}</div>
    </Section>
  );
}

export function KindReason({ content, review }: KindProps) {
  const { Reason } = viewOf(content);
  return Reason && <Reason content={content} review={review} />;
}

export function KindWarning({ content, review }: KindProps) {
  const { Warning } = viewOf(content);
  return Warning && <Warning content={content} review={review} />;
}

export function KindBeside({ content, review }: KindProps) {
  const { Beside } = viewOf(content);
  return (
    Beside && (
      <Claims key={review.id} title={sourceOf(review)}>
        <Beside content={content} review={review} />
      </Claims>
    )
  );
}

/** What the first screen has no place for. */
export function KindView({ content, review }: KindProps) {
  const { Beside, Topics, labels, showsTrace } = viewOf(content);
  return (
    <Claims key={review.id} title={Beside ? "More of the handoff" : sourceOf(review)}>
      <Topics content={content} review={review} />
      <Extras content={content} ownLabels={labels?.(content) ?? []} trace={showsTrace ? null : content.trace_url} />
    </Claims>
  );
}
