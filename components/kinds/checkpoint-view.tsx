import { Callout } from "@/components/ui/callout";
import { useClock } from "@/components/ui/clock";
import { Time } from "@/components/ui/time";
import { AgentText } from "@/components/values/agent-text";
import type { CheckpointContent } from "@/lib/payloads/types";
import { isOutdated, type ReviewHead } from "@/lib/reviews/types";
import { Conversation } from "./conversation";
import { List, Step, TextList, ValueList } from "./lists";
import { anyFilled, Fold, Prose, Said, Topic, Value } from "./parts";
import { ToolHistory } from "./tool-history";

export function Staleness({ content, review }: { content: CheckpointContent; review: ReviewHead }) {
  const { timestamp, staleness_indicator } = content;
  const old = useClock((now) => review.status === "pending" && isOutdated(content, now));
  if (!staleness_indicator && !old) return null;
  return (
    <Callout tone="warning" title="This checkpoint may be stale">
      <p>
        {staleness_indicator && "The agent says that its context may be out of date. "}
        {old && timestamp && (
          <>
            The agent wrote it <Time at={timestamp} />.{" "}
          </>
        )}
        {review.status === "pending" && "Check that what it describes still holds."}
      </p>
    </Callout>
  );
}

function Steps({ content: { completed_steps, current_step } }: { content: CheckpointContent }) {
  return (
    <Topic title={completed_steps.length ? "Completed steps" : "Current step"} of={[completed_steps, current_step]}>
      <List items={completed_steps} noun="earlier step" latest>
        {({ step, description, output }) => (
          <Step state="done">
            <p>
              {step && <AgentText text={step} className={description ? "mr-1.5 text-muted tabular-nums" : ""} />}
              {description && <AgentText text={description} />}
            </p>
            <Value json={output} className="text-muted" />
          </Step>
        )}
      </List>
      {current_step && (
        <Step state="current">
          <Value json={current_step} className="font-medium" />
          <p className="text-muted">Paused here</p>
        </Step>
      )}
    </Topic>
  );
}

/** Why it paused, in few lines, since the evidence shares the first screen with it. */
export function CheckpointReason({ content }: { content: CheckpointContent }) {
  return (
    <>
      <Said by="Its task" text={content.task_description} />
      <Said by="Reason" text={content.pause_reason} />
      <Said by="It asks" text={content.decision_required} />
    </>
  );
}

export function CheckpointView({ content, review }: { content: CheckpointContent; review: ReviewHead }) {
  const { resume_instructions, context_snapshot, tools } = content;
  return (
    <>
      <Topic title="Alternatives to the call" of={[review.options]}>
        <TextList items={review.options.map(({ label }) => label)} />
      </Topic>
      <Conversation messages={content.messages} />
      <Steps content={content} />
      <ToolHistory calls={content.tool_call_history} />
      <Topic title="Afterwards" of={[resume_instructions]}>
        <Prose text={resume_instructions} />
      </Topic>
      <Topic title="Constraints" of={[content.active_constraints]}>
        <ValueList items={content.active_constraints} />
      </Topic>
      <Topic title="Still to be decided" of={[content.pending_decisions]}>
        <ValueList items={content.pending_decisions} />
      </Topic>
      <Topic title="Preconditions" of={[content.preconditions]} aside="As first posted, and checked again at resume">
        <List items={content.preconditions} look="rows" noun="precondition">
          {([name, version]) => (
            <div className="flex flex-wrap justify-between gap-x-4 font-mono text-xs/5">
              <Prose text={name} />
              <AgentText mono text={version} className="quoted" />
            </div>
          )}
        </List>
      </Topic>
      <Topic title="Context" of={[context_snapshot, tools]}>
        <Value json={context_snapshot} />
        {anyFilled(tools) && (
          <Fold label="The agent's tools">
            <Value json={tools} />
          </Fold>
        )}
      </Topic>
    </>
  );
}
