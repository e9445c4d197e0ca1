import { Notice } from "@/components/ui/notice";
import { AgentText } from "@/components/values/agent-text";
import { fieldName } from "@/components/values/changes";
import type { Issue } from "@/lib/reviews/types";

export type Verdict =
  { type: "refused"; message: string; errors: Issue[] } | { type: "checked"; degraded: boolean; warnings: Issue[] };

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

/** What the server made of a payload. */
export function VerdictNotice({ verdict }: { verdict: Verdict }) {
  if (verdict.type === "refused") {
    const placed = verdict.errors.some(({ pointer }) => pointer);
    return (
      <Notice tone="danger" role="alert" title={placed ? "This payload cannot be posted" : undefined}>
        {placed ? <Issues issues={verdict.errors} /> : <AgentText text={verdict.message} />}
      </Notice>
    );
  }
  return (
    <Notice
      role="status"
      tone={verdict.degraded ? "warning" : "success"}
      title={verdict.degraded ? "This payload can be posted, but it is degraded" : "This payload can be posted"}
    >
      <p>{verdict.degraded && "Its review will carry these warnings. "}Nothing has been stored yet.</p>
      <Issues issues={verdict.warnings} />
    </Notice>
  );
}
