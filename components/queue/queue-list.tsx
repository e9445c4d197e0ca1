import { Archive, CheckCheck, CircleAlert, CirclePlay, SearchX } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import { Skeleton } from "@/components/ui/skeleton";
import type { Queue } from "@/components/workspace/use-queue";
import { isRefusal } from "@/lib/base/errors";
import { isFiltered, type Listing } from "./filters";
import { VIEW_NAMES } from "./views";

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
    text: "A task is listed here when a rule forwards it, or its review ends without a requeue or an answer.",
  },
  closed: {
    icon: Archive,
    title: "Nothing closed yet",
    text: "Reviews move here once they are decided, expired or withdrawn.",
  },
};

interface QueueListProps {
  listing: Listing;
  queue: Queue;
  empty: boolean;
  onList: (listing: Listing) => void;
  onMore: () => void;
  /** The rows. */
  children: ReactNode;
}

export function QueueList({
  listing: { view, filters },
  queue: { query, items },
  empty,
  onList,
  onMore,
  children,
}: QueueListProps) {
  const clear = <Button onClick={() => onList({ view, filters: {} })}>Clear the filters</Button>;
  if (!items && isRefusal(query.error) && query.error.code === "invalid_request") {
    return (
      <EmptyState icon={CircleAlert} title="A filter is not valid" action={clear}>
        {query.error.message}
      </EmptyState>
    );
  }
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
  if (empty && isFiltered(filters)) {
    return (
      <EmptyState
        icon={SearchX}
        title="No review matches"
        className="flex-1"
        action={
          <>
            {clear}
            {view !== "all" && <Button onClick={() => onList({ view: "all", filters })}>Look in all reviews</Button>}
          </>
        }
      >
        Nothing in “{VIEW_NAMES[view]}” passes these filters.
      </EmptyState>
    );
  }
  if (empty) {
    const { icon, title, text } = EMPTY[view];
    return (
      <EmptyState icon={icon} title={title} className="flex-1">
        {text}
      </EmptyState>
    );
  }
  return (
    <div className="relative min-h-0 flex-1 overflow-y-auto">
      {children}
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
