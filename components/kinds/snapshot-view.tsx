import { useMemo } from "react";
import { Badge } from "@/components/ui/badge";
import { Facts } from "@/components/ui/facts";
import { Time } from "@/components/ui/time";
import { AgentLine } from "@/components/values/agent-text";
import { TextFact } from "@/components/values/text-fact";
import { labelOf } from "@/lib/base/text";
import type { SnapshotContent } from "@/lib/payloads/types";
import { Conversation } from "./conversation";
import { Headline, List, Step, TextList } from "./lists";
import { Aside, Topic, Value, ValueFact } from "./parts";
import { ToolHistory } from "./tool-history";

const GOAL_STATES = { completed: "done", in_progress: "current", blocked: "blocked", not_started: "ahead" } as const;
const CALLOUT_TONES = { error: "danger", warning: "warning", info: "info" } as const;

type Descriptions = Map<string | null, string | null>;

/** Ids as the descriptions that they stand for. */
const resolve = (ids: string[], known: Descriptions) =>
  ids.map((id) => (known.has(id) ? (known.get(id) ?? id) : `${id} (not in this snapshot)`)).join("; ");

function crossReference({ active_goals, pending_actions, unresolved_dependencies }: SnapshotContent) {
  const goals: Descriptions = new Map([
    ...unresolved_dependencies.map((item) => [item.dependency_id, item.description] as const),
    ...active_goals.map((goal) => [goal.goal_id, goal.description] as const),
  ]);
  const actions: Descriptions = new Map(pending_actions.map((action) => [action.action_id, action.description]));
  const awaited = new Map<string | null, string[]>();
  for (const { dependency_id, description, blocking_goals } of unresolved_dependencies) {
    for (const goal of blocking_goals) {
      if (!awaited.has(goal)) awaited.set(goal, []);
      awaited.get(goal)?.push(description ?? dependency_id ?? "");
    }
  }
  return { goals, actions, awaited };
}

function Id({ id }: { id: string | null }) {
  return id && <AgentLine mono text={id} className="text-xs/5 text-muted" />;
}

function Due({ label, at }: { label: string; at: string | null }) {
  if (!at) return null;
  return (
    <p className="text-muted">
      {label} <Time at={at} format="absolute" className="text-ink" /> (<Time at={at} />)
    </p>
  );
}

function Results({ title, results }: { title: string; results: SnapshotContent["partial_results"] }) {
  return (
    <Topic title={title} of={[results]}>
      <List items={results} look="rows" noun="result">
        {(result) => (
          <>
            <Headline text={result.description}>
              <Id id={result.result_id} />
              {result.confidence !== null && <Badge>{Math.floor(result.confidence * 100 + 1e-9)}% confident</Badge>}
              {result.needs_verification && <Badge tone="warning">Not verified</Badge>}
            </Headline>
            <Aside label="Source:" text={result.source} />
            <Value json={result.data} />
          </>
        )}
      </List>
    </Topic>
  );
}

export function SnapshotBeside({ content }: { content: SnapshotContent }) {
  const { goals, actions, awaited } = useMemo(() => crossReference(content), [content]);
  const unverified = content.partial_results.filter((result) => result.needs_verification);
  return (
    <>
      <Topic title="Goals" of={[content.active_goals]}>
        <List items={content.active_goals} look="rows" noun="goal">
          {(goal) => (
            <Step state={GOAL_STATES[goal.status ?? "not_started"]}>
              <Headline text={goal.description}>
                <Id id={goal.goal_id} />
                {goal.priority !== null && <Badge>Priority {goal.priority}</Badge>}
                {goal.status && (
                  <Badge tone={goal.status === "blocked" ? "warning" : "neutral"}>{labelOf(goal.status)}</Badge>
                )}
              </Headline>
              <Aside label="Blocked by:" text={resolve(goal.blocked_by, goals)} />
              <Aside label="Waits for:" text={awaited.get(goal.goal_id)?.join("; ") ?? null} />
            </Step>
          )}
        </List>
      </Topic>
      <Topic title="Pending actions" of={[content.pending_actions]}>
        <List items={content.pending_actions} look="rows" noun="action">
          {(action) => (
            <>
              <Headline text={action.description}>
                <Id id={action.action_id} />
                {action.type && <Badge>{labelOf(action.type)}</Badge>}
              </Headline>
              <Aside label="Target:" text={action.target} />
              <Aside label="After:" text={resolve(action.depends_on, actions)} />
              <Due label="Due:" at={action.deadline} />
            </>
          )}
        </List>
      </Topic>
      <Results title="Results that need verifying" results={unverified} />
    </>
  );
}

export function SnapshotView({ content }: { content: SnapshotContent }) {
  const { goals, actions } = useMemo(() => crossReference(content), [content]);
  const { task_description, handoff_notes, resume_instructions, session_metadata } = content;
  const snippets = content.context_window_usage.critical_context_snippets;
  const unverified = content.partial_results.filter((result) => result.needs_verification);
  const others = content.partial_results.filter((result) => !result.needs_verification);
  return (
    <>
      <Results title={unverified.length ? "Other results" : "Results so far"} results={others} />
      <Topic title="Waiting on others" of={[content.unresolved_dependencies]}>
        <List items={content.unresolved_dependencies} look="rows">
          {(dependency) => (
            <>
              <Headline text={dependency.description}>
                <Id id={dependency.dependency_id} />
              </Headline>
              <Aside label="From:" text={dependency.required_from} />
              <Aside label="Blocks:" text={resolve(dependency.blocking_goals, goals)} />
              <Due label="Until:" at={dependency.timeout} />
            </>
          )}
        </List>
      </Topic>
      <Topic title="Errors and warnings" of={[content.errors_and_warnings]}>
        <List items={content.errors_and_warnings} look="rows">
          {({ severity, message, related_action_id }) => (
            <>
              <Headline text={message}>
                {severity && <Badge tone={CALLOUT_TONES[severity]}>{labelOf(severity)}</Badge>}
              </Headline>
              <Aside label="About:" text={related_action_id && resolve([related_action_id], actions)} />
            </>
          )}
        </List>
      </Topic>
      <Topic title="Context that must not be lost" of={[snippets]}>
        <TextList items={snippets} />
      </Topic>
      <Topic title="For the receiver" of={[task_description, handoff_notes, resume_instructions, session_metadata]}>
        <Facts>
          <TextFact label="Task" text={task_description} />
          <TextFact label="Notes" text={handoff_notes} />
          <ValueFact label="How to resume" json={resume_instructions} />
          <ValueFact label="Session" json={session_metadata} />
        </Facts>
      </Topic>
      <Conversation messages={content.messages} />
      <ToolHistory calls={content.tool_call_log} />
    </>
  );
}
