import { ReviewLink } from "@/components/labels/review-link";
import { Callout } from "@/components/ui/callout";
import { AgentLine, AgentText } from "@/components/values/agent-text";
import { fieldName } from "@/components/values/changes";
import type { Checked, Issue } from "@/lib/reviews/types";

export type Verdict = { type: "refused"; message: string; errors: Issue[] } | ({ type: "checked" } & Checked);

const MAX_SHOWN = 20;

function Issues({ issues }: { issues: Issue[] }) {
  if (issues.length === 0) return null;
  return (
    <ul className="list-disc space-y-1 pl-4">
      {issues.slice(0, MAX_SHOWN).map(({ pointer, detail }) => (
        <li key={`${pointer} ${detail}`}>
          {pointer && <AgentText mono text={`${fieldName(pointer)}: `} className="text-xs font-medium" />}
          <AgentText text={detail} />
        </li>
      ))}
      {issues.length > MAX_SHOWN && <li>and {issues.length - MAX_SHOWN} more</li>}
    </ul>
  );
}

function CheckedCallout({ degraded, warnings, replay_of, denied_by, passed_by }: Checked) {
  if (replay_of) {
    return (
      <Callout role="status" tone="warning" title="This payload has been posted before">
        <p>
          Its key belongs to <ReviewLink {...replay_of} />, which is {replay_of.status}. Posting it would open that
          review and make no new one.
        </p>
      </Callout>
    );
  }
  if (denied_by) {
    return (
      <Callout role="status" tone="warning" title="This payload would be denied">
        <p>
          <AgentLine text={`The rule “${denied_by}” would reject it as it arrives.`} /> Nothing has been stored yet.
        </p>
        <Issues issues={warnings} />
      </Callout>
    );
  }
  const passer = passed_by?.rule ? `The rule “${passed_by.rule}”` : "The policy";
  return (
    <Callout
      role="status"
      tone={degraded ? "warning" : "success"}
      title={degraded ? "This payload can be posted, but it is degraded" : "This payload can be posted"}
    >
      <p>
        {degraded && "Its review will carry these warnings. "}
        {passed_by && <AgentLine text={`${passer} would ${passed_by.effect} it at once, without a person. `} />}
        Nothing has been stored yet.
      </p>
      <Issues issues={warnings} />
    </Callout>
  );
}

/** What the server made of a payload. */
export function VerdictCallout({ verdict }: { verdict: Verdict }) {
  if (verdict.type === "checked") return <CheckedCallout {...verdict} />;
  const placed = verdict.errors.some(({ pointer }) => pointer);
  return (
    <Callout tone="danger" role="alert" title={placed ? "This payload cannot be posted" : undefined}>
      {placed ? <Issues issues={verdict.errors} /> : <AgentText text={verdict.message} />}
    </Callout>
  );
}
