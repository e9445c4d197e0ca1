import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { Checkbox } from "@/components/ui/checkbox";
import { Fact, Facts } from "@/components/ui/facts";
import { AgentText } from "@/components/values/agent-text";
import { JsonValue } from "@/components/values/json-value";
import { SafeLink } from "@/components/values/safe-link";
import { TextFact } from "@/components/values/text-fact";
import type { ToolFailureContent } from "@/lib/payloads/types";
import type { ReviewHead } from "@/lib/reviews/types";
import { Conversation } from "./conversation";
import { Headline, List, Step, TextList, ValueList } from "./lists";
import { Aside, anyFilled, Box, Fold, LeadCard, Prose, Topic, textIn, Value, ValueFact } from "./parts";
import { useTicks } from "./use-ticks";

/** A longer error starts folded, so that the page still leads with its summary. */
const SHORT_ERROR = 600;

function ErrorDetail({ tool }: { tool: ToolFailureContent["failed_tool"] }) {
  const text = textIn(tool.error_detail);
  if (!tool.error_detail || (text !== null && text === tool.error_summary)) return null;
  const detail = (
    <Box>
      {text === null ? <JsonValue json={tool.error_detail} /> : <AgentText mono text={text} className="text-xs/5" />}
    </Box>
  );
  return tool.error_summary && tool.error_detail.length > SHORT_ERROR ? (
    <Fold label="The whole error">{detail}</Fold>
  ) : (
    detail
  );
}

export function ToolFailureLead({ content, choices }: { content: ToolFailureContent; choices: ReactNode }) {
  const tool = content.failed_tool;
  return (
    <LeadCard label="The error, as the agent reports it">
      {!anyFilled(tool) && <p className="text-muted">The error is missing. What the agent did send is below.</p>}
      {anyFilled(tool.name, tool.error_type, tool.description) && (
        <div>
          <p className="flex flex-wrap items-baseline justify-between gap-x-3">
            {tool.name && <AgentText mono text={tool.name} className="min-w-0 text-base font-semibold" />}
            {tool.error_type && (
              <AgentText mono text={tool.error_type} className="min-w-0 text-xs font-medium text-danger" />
            )}
          </p>
          <Prose text={tool.description} className="text-muted" />
        </div>
      )}
      <Prose text={tool.error_summary} className="text-base" />
      <ErrorDetail tool={tool} />
      <Aside label="Impact:" text={content.context_for_operator.user_impact} />
      {content.trace_url && (
        <p>
          <span className="text-muted">Trace:</span> <SafeLink href={content.trace_url} />
        </p>
      )}
      {choices}
    </LeadCard>
  );
}

function Actions({ actions, review }: { actions: ToolFailureContent["operator_actions"]; review: ReviewHead }) {
  const { immediate_actions: first, investigation_hints: hints, rollback_or_fix_options: fixes } = actions;
  // A new draft brings other actions and another checksum, so old ticks never land on them.
  const [ticks, toggle] = useTicks(`${review.id}:${review.checksum}`);
  return (
    <Topic
      title="What to do"
      of={[actions]}
      aside={first.length > 0 && `${ticks.length} of ${first.length} ticked in this browser`}
    >
      <List items={first} look="rows" noun="action">
        {(action, index) => (
          <Checkbox
            checked={ticks.includes(index)}
            onChange={() => toggle(index)}
            className="has-checked:text-muted max-md:py-1.5"
            label={<AgentText text={action} />}
          />
        )}
      </List>
      <Facts className="empty:hidden">
        <Fact label="Where to look">{hints.length > 0 && <TextList items={hints} />}</Fact>
        <Fact label="Ways to mend it">{fixes.length > 0 && <TextList items={fixes} />}</Fact>
      </Facts>
    </Topic>
  );
}

function Chain({ chain }: { chain: ToolFailureContent["dependency_chain"] }) {
  return (
    <Topic title="Dependency chain" of={[chain]}>
      <List items={chain.completed_steps} noun="earlier step" latest>
        {(step) => (
          <Step state="done">
            <Value json={step} />
          </Step>
        )}
      </List>
      {chain.resume_point && (
        <div className="-mx-2 rounded-md bg-info-soft px-2 py-1.5 font-medium">
          <Step state="current">
            <Headline text={chain.resume_point}>
              <Badge tone="info">Resume point</Badge>
            </Headline>
          </Step>
        </div>
      )}
      <List items={chain.blocked_steps} noun="blocked step">
        {(step) => (
          <Step state="blocked">
            <div className="flex items-start justify-between gap-3">
              <Value json={step} className="min-w-0" />
              <Badge aria-hidden tone="warning">
                Blocked
              </Badge>
            </div>
          </Step>
        )}
      </List>
    </Topic>
  );
}

export function ToolFailureBeside({ content, review }: { content: ToolFailureContent; review: ReviewHead }) {
  return (
    <>
      <Actions actions={content.operator_actions} review={review} />
      <Chain chain={content.dependency_chain} />
    </>
  );
}

export function ToolFailureView({ content }: { content: ToolFailureContent }) {
  const { retry_context: retries, partial_results: results, task_description } = content;
  const { system_state_at_failure: state, urgency_rationale } = content.context_for_operator;
  return (
    <>
      <Topic title="Retries" of={[retries]}>
        <Facts>
          <Fact label="Attempts">{retries.attempts_made}</Fact>
          <TextFact label="Last error" text={retries.final_error} mono />
          <TextFact label="Pattern" text={retries.retry_log_summary} />
        </Facts>
        {retries.retry_log.length > 0 && (
          <Fold label="Each attempt">
            <ValueList items={retries.retry_log} />
          </Fold>
        )}
      </Topic>
      <Topic
        title="Partial results"
        of={[results.data, results.usability_notes]}
        aside={results.available === false && "Marked as not available"}
      >
        <Prose text={results.usability_notes} />
        <Value json={results.data} />
      </Topic>
      <Topic title="How things stand" of={[task_description, state, urgency_rationale]}>
        <Facts>
          <TextFact label="Task" text={task_description} />
          <ValueFact label="System state" json={state} />
          <TextFact label="Urgency" text={urgency_rationale} />
        </Facts>
      </Topic>
      <Conversation messages={content.messages} />
    </>
  );
}
