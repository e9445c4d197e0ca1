import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { Fact, Facts } from "@/components/ui/facts";
import { TextFact } from "@/components/values/text-fact";
import { labelOf, plural } from "@/lib/base/text";
import type { IncompleteTaskContent } from "@/lib/payloads/types";
import { Conversation } from "./conversation";
import { Headline, List, Step, TextList, ValueList } from "./lists";
import { Aside, anyFilled, LeadCard, Meter, Prose, Topic, Value, ValueFact } from "./parts";
import { ToolHistory } from "./tool-history";

const nameOf = (work: { step: string | null; description: string | null }) =>
  [work.step, work.description].filter(Boolean).join(": ");

export function IncompleteTaskLead({ content, choices }: { content: IncompleteTaskContent; choices: ReactNode }) {
  const done = content.completed_work.length;
  const all = done + content.remaining_work.length;
  const { blockers } = content.current_state;
  return (
    <LeadCard
      label={content.raw ? "Where it stopped, from the agent's raw context" : "Where the agent says it stopped"}
    >
      {content.summary ? (
        <Prose text={content.summary} className="text-base" />
      ) : (
        <p className="text-muted">The summary is missing. What the agent did send is below.</p>
      )}
      {all > 0 && (
        <div className="space-y-1">
          <Meter share={done / all} className="bg-success" />
          <p className="text-xs text-muted">{`${done} of ${plural(all, "step")} done`}</p>
        </div>
      )}
      {blockers.length > 0 && (
        <div className="space-y-1">
          <h3 className="font-medium">Blocked by</h3>
          <TextList items={blockers} />
        </div>
      )}
      {content.error_log.length > 0 && (
        <div className="space-y-1">
          <h3 className="font-medium">Errors on the way</h3>
          <ValueList items={content.error_log} />
        </div>
      )}
      {choices}
    </LeadCard>
  );
}

function Work({ content: { completed_work, remaining_work } }: { content: IncompleteTaskContent }) {
  if (!anyFilled(completed_work, remaining_work)) return null;
  return (
    <div className="@container">
      <div className="grid gap-x-8 gap-y-6 @xl:auto-cols-fr @xl:grid-flow-col">
        <Topic title="Done" of={[completed_work]}>
          <List items={completed_work} noun="step">
            {(work) => (
              <Step state="done">
                <Prose text={nameOf(work)} />
                <Value json={work.outcome} className="text-muted" />
                <List items={work.artifacts} noun="artifact">
                  {(artifact) => <Value json={artifact} className="font-mono text-xs/5" />}
                </List>
              </Step>
            )}
          </List>
        </Topic>
        <Topic title="Remaining" of={[remaining_work]}>
          <List items={remaining_work} noun="step">
            {(work) => (
              <Step state="ahead">
                <Headline text={nameOf(work)}>
                  {work.estimated_effort && <Badge>{labelOf(work.estimated_effort)} effort</Badge>}
                </Headline>
                <Aside label="Depends on:" text={work.dependencies.join("; ")} />
                <Aside label="Needs:" text={work.required_inputs.join("; ")} />
              </Step>
            )}
          </List>
        </Topic>
      </div>
    </div>
  );
}

function Confidence({ label, level }: { label: string; level: string | null }) {
  return (
    <Fact label={label}>{level && <Badge tone={level === "low" ? "warning" : "neutral"}>{labelOf(level)}</Badge>}</Fact>
  );
}

export function IncompleteTaskBeside({ content }: { content: IncompleteTaskContent }) {
  const { task_description, termination_reason, budget_remaining, estimated_remaining_effort: effort } = content;
  const { current_state: state } = content;
  return (
    <>
      <Topic title="The task" of={[task_description, termination_reason, budget_remaining, effort]}>
        <Facts>
          <TextFact label="Task" text={task_description} />
          <TextFact label="Stopped by" text={termination_reason} />
          <ValueFact label="Budget left" json={budget_remaining} />
          <TextFact label="Effort left" text={effort} />
        </Facts>
      </Topic>
      <Work content={content} />
      <Topic title="Still to be decided" of={[state.open_decisions]}>
        <TextList items={state.open_decisions} />
      </Topic>
    </>
  );
}

export function IncompleteTaskView({ content }: { content: IncompleteTaskContent }) {
  const { current_state: state, confidence_assessment: confidence, escalation_recommendation: advice } = content;
  return (
    <>
      <Topic title="Confidence" of={[confidence]}>
        <Facts>
          <Confidence label="In the work done" level={confidence.completed_work_confidence} />
          <Confidence label="In the effort left" level={confidence.remaining_effort_confidence} />
          <TextFact label="Caveats" text={confidence.notes} />
        </Facts>
      </Topic>
      <Topic title="How to resume" of={[content.resume_instructions, state.variables, advice]}>
        <Prose text={content.resume_instructions} />
        <Value json={state.variables} />
        <Aside label="It recommends:" text={advice} />
      </Topic>
      <Conversation messages={content.messages} />
      <ToolHistory calls={content.tool_call_history} />
    </>
  );
}
