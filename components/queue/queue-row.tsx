import { useQuery } from "@tanstack/react-query";
import { Users } from "lucide-react";
import Link from "next/link";
import { memo } from "react";
import { KindLabel, RiskLabel, StatusLabel, TimeLeft } from "@/components/review/labels";
import { ReviewTitle } from "@/components/review/review-title";
import { stateQuery } from "@/components/review/use-review";
import { Badge } from "@/components/ui/badge";
import { cn } from "@/components/ui/cn";
import { AgentLine } from "@/components/values/agent-text";
import { DEFAULT_QUEUE } from "@/lib/access/types";
import type { ReviewHead } from "@/lib/reviews/types";

interface QueueRowProps {
  row: ReviewHead;
  search: string;
  selected: boolean;
}

export const QueueRow = memo(function QueueRow({ row, search, selected }: QueueRowProps) {
  // The selected row may have left this view. The pane beside it still knows how it stands.
  const { data } = useQuery({ ...stateQuery(row.id), enabled: false });
  const review = selected && data ? data.review : row;
  return (
    <li className="border-b">
      <Link
        href={`/reviews/${review.id}${search}`}
        prefetch={false}
        aria-current={selected ? "page" : undefined}
        className={cn(
          "relative block space-y-1 px-4 py-2.5 focus-visible:-outline-offset-2",
          selected ? "bg-subtle shadow-[inset_2px_0_var(--ink)]" : "hover:bg-subtle/60",
        )}
      >
        <span className="flex items-center justify-between gap-3">
          <span className="truncate font-medium">
            <ReviewTitle review={review} />
          </span>
          {review.status === "pending" ? (
            <TimeLeft deadline={review.deadline} className="text-xs" />
          ) : (
            <StatusLabel review={review} />
          )}
        </span>
        <span className="flex h-5 items-center gap-1.5 text-xs text-muted">
          <KindLabel kind={review.kind} />
          <span aria-hidden>·</span>
          <AgentLine
            text={review.queue === DEFAULT_QUEUE ? review.agent : `${review.agent} · ${review.queue}`}
            className="mr-auto truncate"
          />
          {review.status === "pending" && review.approvals.needed > 1 && (
            <Badge title="Approvals">
              <Users aria-hidden />
              {review.approvals.by.length} of {review.approvals.needed}
              <span className="sr-only"> approvals</span>
            </Badge>
          )}
          {review.priority !== review.risk &&
            review.status === "pending" &&
            (review.priority === "critical" || review.priority === "high") && (
              <span className="shrink-0 font-medium text-ink first-letter:uppercase">{review.priority} priority</span>
            )}
          <RiskLabel risk={review.risk} />
        </span>
      </Link>
    </li>
  );
});
