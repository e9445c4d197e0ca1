import { AgentLine, AgentText } from "@/components/values/agent-text";
import type { Issue } from "@/lib/reviews/types";

/** They may quote the model or its server, so they are untrusted text. */
export function CallErrors({ errors }: { errors: Issue[] }) {
  return (
    <ul className="space-y-0.5 empty:hidden">
      {[...new Map(errors.map((issue) => [issue.pointer + issue.detail, issue]))].map(([key, { pointer, detail }]) => (
        <li key={key}>
          {pointer && <AgentLine mono text={pointer} className="mr-1.5 text-xs" />}
          <AgentText text={detail} />
        </li>
      ))}
    </ul>
  );
}
