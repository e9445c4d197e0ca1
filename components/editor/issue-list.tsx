import { cn } from "@/components/ui/cn";
import { AgentLine } from "@/components/values/agent-text";
import { toPath } from "@/lib/base/json/pointer";
import type { Issue } from "@/lib/reviews/types";

/** `depth` is how much of each pointer the place of the list already says. */
export function IssueList({ issues, depth, className }: { issues: Issue[]; depth: number; className?: string }) {
  if (!issues.length) return null;
  return (
    <ul data-issues className={cn("scroll-my-24 space-y-0.5 text-xs text-danger", className)}>
      {issues.map(({ pointer, detail }) => {
        const name = toPath(pointer).slice(depth).join(" › ");
        return (
          <li key={pointer + detail}>
            {name && <AgentLine mono text={`${name}: `} className="font-semibold" />}
            <AgentLine text={detail} />
          </li>
        );
      })}
    </ul>
  );
}
