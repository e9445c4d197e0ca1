import { useInfiniteQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import { readJson } from "@/components/shell/server";
import { followServerClock } from "@/components/ui/clock";
import type { QueuePage, QueueView } from "@/lib/reviews/types";

export const POLL_MILLISECONDS = 2000;
export const QUEUE_KEY = ["queue"];

async function readPage(view: QueueView, cursor: string): Promise<QueuePage> {
  const page = await readJson<QueuePage>(`queue?${new URLSearchParams(cursor ? { view, cursor } : { view })}`);
  followServerClock(page.now);
  return page;
}

/** One view of the queue, kept fresh. `firstPage` is the open view as the server rendered it. */
export function useQueue(view: QueueView, firstPage: QueuePage) {
  const query = useInfiniteQuery({
    queryKey: [...QUEUE_KEY, view],
    queryFn: ({ pageParam }) => readPage(view, pageParam),
    initialPageParam: "",
    getNextPageParam: (page) => page.next_cursor,
    initialData: view === "open" ? { pages: [firstPage], pageParams: [""] } : undefined,
    refetchInterval: POLL_MILLISECONDS,
  });
  const pages = query.data?.pages;
  // A review that moves between two reads can be on both pages.
  const items = useMemo(
    () => pages && [...new Map(pages.flatMap((page) => page.items).map((item) => [item.id, item])).values()],
    [pages],
  );
  return { query, items, latest: pages?.[0] };
}

export type Queue = ReturnType<typeof useQueue>;
