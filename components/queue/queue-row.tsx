import { useQuery } from "@tanstack/react-query";
import { UserRound, Users } from "lucide-react";
import { memo, useEffect, useRef } from "react";
import { KindLabel, RiskLabel, StatusLabel, TimeLeft } from "@/components/labels/labels";
import { partsOfTitle } from "@/components/labels/review-title";
import { Badge } from "@/components/ui/badge";
import { cn } from "@/components/ui/cn";
import { AgentLine } from "@/components/values/agent-text";
import { stateQuery } from "@/components/workspace/use-review";
import { DEFAULT_QUEUE } from "@/lib/base/actors";
import type { ReviewHead } from "@/lib/reviews/types";
import { type Go, hrefOf, isPlainClick } from "./use-address";

/** A checkbox that the whole margin of its row answers for. */
export function Tick({ label, checked, onChange }: { label: string; checked: boolean; onChange: () => void }) {
  return (
    <label className="absolute inset-y-0 left-0 grid w-9 cursor-pointer place-items-center">
      <input
        type="checkbox"
        aria-label={label}
        checked={checked}
        onChange={onChange}
        className="size-3.5 cursor-pointer accent-ink"
      />
    </label>
  );
}

interface QueueRowProps {
  row: ReviewHead;
  search: string;
  userId: string;
  selected: boolean;
  inGroup: boolean;
  ticked: boolean;
  /** Null for a user who may not decide. */
  onTick: ((rows: ReviewHead[]) => void) | null;
  go: Go;
}

export const QueueRow = memo(function QueueRow({
  row,
  search,
  userId,
  selected,
  inGroup,
  ticked,
  onTick,
  go,
}: QueueRowProps) {
  // The selected row may have left this view. The pane beside it still knows how it stands.
  const { data } = useQuery({ ...stateQuery(row.id), enabled: false, subscribed: selected });
  const review = selected && data ? data.review : row;
  const pending = review.status === "pending";
  // The values tell one call from the next, so they lead, and the tool takes the place of the kind.
  const call = partsOfTitle(review);
  const assignee = pending ? review.assignee : null;

  const item = useRef<HTMLLIElement>(null);
  useEffect(() => {
    if (selected) item.current?.scrollIntoView({ block: "nearest" });
  }, [selected]);

  return (
    <li
      ref={item}
      className={cn(
        "relative scroll-my-16 border-b pl-9",
        selected ? "bg-subtle shadow-[inset_2px_0_var(--ink)]" : "hover:bg-subtle/60",
        ticked && "bg-info-soft hover:bg-info-soft",
      )}
    >
      {onTick && pending && <Tick label={`Select #${review.number}`} checked={ticked} onChange={() => onTick([row])} />}
      <a
        href={hrefOf({ id: row.id, search })}
        aria-current={selected ? "page" : undefined}
        className={cn(
          "-ml-1.5 block space-y-1 py-2.5 pr-4 pl-1.5 focus-visible:-outline-offset-2",
          inGroup && "ml-1.5 border-l-2 pl-3",
        )}
        onClick={(event) => {
          if (!isPlainClick(event)) return;
          event.preventDefault();
          go({ id: row.id, search }, selected ? "replace" : "push");
        }}
      >
        <span className="flex items-center justify-between gap-3">
          <span className="truncate font-medium">
            <AgentLine text={call?.values ?? review.title} />
          </span>
          {pending ? <TimeLeft deadline={review.deadline} className="text-xs" /> : <StatusLabel review={review} />}
        </span>
        <span className="flex h-5 items-center gap-1.5 text-xs text-muted">
          {call ? (
            <AgentLine mono text={call.tool} className="max-w-[60%] shrink-0 truncate font-medium text-ink" />
          ) : (
            <KindLabel kind={review.kind} />
          )}
          <span aria-hidden>·</span>
          <AgentLine
            text={review.queue === DEFAULT_QUEUE ? review.agent : `${review.agent} · ${review.queue}`}
            className="mr-auto truncate"
          />
          {pending && review.approvals.needed > 1 && (
            <Badge title="Approvals">
              <Users aria-hidden />
              {review.approvals.by.length} of {review.approvals.needed}
              <span className="sr-only"> approvals</span>
            </Badge>
          )}
          {assignee && (
            <span className="flex max-w-24 shrink-0 items-center gap-0.5 text-ink">
              <UserRound role="img" aria-label="Assigned to" className="size-3.5 shrink-0" />
              <AgentLine text={assignee.id === userId ? "You" : assignee.name} className="truncate" />
            </span>
          )}
          {review.priority !== review.risk &&
            pending &&
            (review.priority === "critical" || review.priority === "high") && (
              <span className="truncate font-medium text-ink first-letter:uppercase">{review.priority} priority</span>
            )}
          <RiskLabel risk={review.risk} />
        </span>
      </a>
    </li>
  );
});
