import { Archive, CheckCheck, CircleAlert, CirclePlay } from "lucide-react";
import { Button } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import { Skeleton } from "@/components/ui/skeleton";
import type { QueueView, ReviewHead } from "@/lib/reviews/types";
import { QueueRow } from "./queue-row";
import type { Queue } from "./use-queue";
import { useWorkspace } from "./workspace";

const EMPTY = {
  open: { icon: CheckCheck, title: "All clear", text: "No agent is waiting. New reviews appear here as they arrive." },
  mine: {
    icon: CheckCheck,
    title: "Nothing is assigned to you",
    text: "A review that you take stays here for 30 minutes.",
  },
  due: {
    icon: CheckCheck,
    title: "Nothing is due soon",
    text: "Reviews show here in the last hour before their deadline.",
  },
  escalated: {
    icon: CheckCheck,
    title: "Nothing has escalated",
    text: "Reviews show here once they move up to another queue.",
  },
  unknown: {
    icon: CheckCheck,
    title: "Every outcome is known",
    text: "A review shows here when its agent resumes and then reports nothing for an hour.",
  },
  all: { icon: Archive, title: "No reviews yet", text: "Every review that you may see is listed here." },
  halted: {
    icon: CirclePlay,
    title: "No halted tasks",
    text: "A task is listed here when its review ends without a requeue or an answer.",
  },
  closed: {
    icon: Archive,
    title: "Nothing closed yet",
    text: "Reviews move here once they are decided, expired or withdrawn.",
  },
};

interface QueueListProps {
  view: QueueView;
  queue: Queue;
  rows: ReviewHead[];
  selectedId: string | null;
  onMore: () => void;
}

export function QueueList({ view, queue: { query, items }, rows, selectedId, onMore }: QueueListProps) {
  const { search } = useWorkspace();
  if (!items && query.errorUpdateCount > 0) {
    return (
      <EmptyState
        icon={CircleAlert}
        title="The queue did not load"
        action={<Button onClick={() => query.refetch()}>Try again</Button>}
      >
        There may be reviews that you cannot see yet.
      </EmptyState>
    );
  }
  if (!items) {
    return (
      <div role="status" aria-label="Loading the queue">
        {["w-3/4", "w-2/3", "w-4/5", "w-1/2"].map((width) => (
          <div key={width} className="space-y-2.5 border-b px-4 py-3.5">
            <Skeleton className={`h-3.5 ${width}`} />
            <Skeleton className="h-3 w-2/5" />
          </div>
        ))}
      </div>
    );
  }
  if (!rows.length) {
    const { icon, title, text } = EMPTY[view];
    return (
      <EmptyState icon={icon} title={title} className="flex-1">
        {text}
      </EmptyState>
    );
  }
  return (
    <div className="relative min-h-0 flex-1 overflow-y-auto">
      <ul aria-label="Reviews">
        {rows.map((row) => (
          <QueueRow key={row.id} row={row} search={search} selected={row.id === selectedId} />
        ))}
      </ul>
      {query.hasNextPage && (
        <div className="p-3">
          <Button
            className="w-full"
            pending={query.isFetchingNextPage}
            onClick={() => {
              onMore();
              query.fetchNextPage();
            }}
          >
            Show more reviews
          </Button>
        </div>
      )}
    </div>
  );
}
