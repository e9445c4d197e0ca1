import Link from "next/link";
import { RiskLabel } from "@/components/labels/labels";
import { ReviewTitle } from "@/components/labels/review-title";
import { approvalsOf } from "@/components/labels/words";
import { Badge } from "@/components/ui/badge";
import { AgentLine, AgentText } from "@/components/values/agent-text";
import { JsonValue } from "@/components/values/json-value";
import { useWorkspace } from "@/components/workspace/workspace";
import type { BulkResult, ListedReview } from "@/lib/reviews/types";

const ENDINGS: Partial<Record<string, string>> = { pending: "Needs another approval", rejected: "Rejected" };

interface BulkItemProps {
  review: ListedReview;
  /** Why it is left out. */
  barred: string | null;
  caution: string | null;
  result: BulkResult | undefined;
  onLeave: () => void;
}

export function BulkItem({ review, barred, caution, result, onLeave }: BulkItemProps) {
  const { search } = useWorkspace();
  const call = barred || result ? null : review.tool_call;
  const problem = barred ?? (result?.ok === false ? result.detail : null);
  const approvals = result ? null : approvalsOf(review);
  const origin = approvals ? `${review.agent}, with ${approvals}` : review.agent;
  return (
    <li className="overflow-hidden rounded-lg border">
      <div className="space-y-0.5 bg-canvas px-3 py-2">
        <div className="flex items-start gap-2">
          <Link
            href={`/reviews/${review.id}${search}`}
            prefetch={false}
            onClick={onLeave}
            className="link shrink-0 text-muted tabular-nums"
          >
            #{review.number}
          </Link>
          <span className="mr-auto min-w-0 font-medium">
            {call ? <AgentText mono text={call.name} className="font-semibold" /> : <ReviewTitle review={review} />}
          </span>
          {barred && <Badge tone="warning">Left out</Badge>}
          {result && (
            <Badge tone={result.ok ? "success" : "danger"}>
              {result.ok ? (ENDINGS[result.status] ?? "Approved") : "Not decided"}
            </Badge>
          )}
          {!barred && !result && <RiskLabel risk={review.risk} />}
        </div>
        <AgentLine text={problem ?? origin} className="block text-xs text-muted" />
        {caution && !barred && !result && <AgentLine text={caution} className="block text-xs text-warning" />}
      </div>
      {call && <JsonValue json={call.arguments} className="border-t px-3 py-2" />}
    </li>
  );
}
