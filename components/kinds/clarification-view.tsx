import type { ReactNode } from "react";
import { Fact, Facts } from "@/components/ui/facts";
import { TextFact } from "@/components/values/text-fact";
import { plural } from "@/lib/base/text";
import type { ClarificationContent } from "@/lib/payloads/types";
import { Conversation } from "./conversation";
import { List, ValueList } from "./lists";
import { Aside, anyFilled, LeadCard, Prose, Topic, Value, ValueFact } from "./parts";

export function ClarificationLead({ content, choices }: { content: ClarificationContent; choices: ReactNode }) {
  const { question, context_for_question, impact_of_choice } = content.clarification_needed;
  return (
    <LeadCard label={content.raw ? "The question, from the agent's raw context" : "The agent asks"}>
      <div className="space-y-1">
        {question ? (
          <Prose text={question} className="text-base font-semibold" />
        ) : (
          <p className="text-muted">The question is missing. What the agent did send is below.</p>
        )}
        <Prose text={context_for_question} />
      </div>
      {choices}
      <Aside label="Impact:" text={impact_of_choice} />
    </LeadCard>
  );
}

export function ClarificationBeside({ content }: { content: ClarificationContent }) {
  const { attempts_made, original_goal, task_description, urgency_justification } = content;
  const next = content.recommended_next_step_after_clarification;
  return (
    <>
      <Topic title="The task" of={[original_goal, task_description, content.agent_role, next, urgency_justification]}>
        <Facts>
          <TextFact label="Goal" text={original_goal} />
          <TextFact label="Task" text={task_description} />
          <TextFact label="The agent's role" text={content.agent_role} />
          <TextFact label="After the answer" text={next} />
          <TextFact label="Urgency" text={urgency_justification} />
        </Facts>
      </Topic>
      <Topic title="What it tried" of={[attempts_made]} aside={plural(attempts_made.length, "attempt")}>
        <List items={attempts_made} look="rows" noun="attempt">
          {(attempt, index) => (
            <div className="flex gap-3">
              <span className="text-muted tabular-nums">{attempt.attempt_number ?? index + 1}</span>
              <div className="min-w-0 flex-1 space-y-0.5">
                <Prose text={attempt.strategy} className="font-medium" />
                <Value json={attempt.outcome} />
                <Aside label="Not enough:" text={attempt.failure_reason} />
              </div>
            </div>
          )}
        </List>
      </Topic>
    </>
  );
}

export function ClarificationView({ content }: { content: ClarificationContent }) {
  const { blocking_error: error } = content;
  const errors = content.errors.filter((json) => json !== JSON.stringify(error.error_message));
  return (
    <>
      <Topic title="What stopped it" of={[error, errors]}>
        <Facts>
          <TextFact label="Error" text={error.error_message} />
          <TextFact label="Type" text={error.error_type} mono />
          <TextFact label="Where" text={error.error_location} mono />
          <Fact label="Recovery">
            {error.recoverable_without_human !== null &&
              (error.recoverable_without_human ? "Possible without a person" : "Needs a person")}
          </Fact>
          <Fact label="Errors">{anyFilled(errors) && <ValueList items={errors} />}</Fact>
        </Facts>
      </Topic>
      <Topic title="Work so far" of={[content.partial_results, content.last_state]}>
        <Facts>
          <ValueFact label="Partial results" json={content.partial_results} />
          <ValueFact label="Last state" json={content.last_state} />
        </Facts>
      </Topic>
      <Conversation messages={content.messages} />
    </>
  );
}
