import { useInfiniteQuery } from "@tanstack/react-query";
import { useMemo } from "react";
import { readJson } from "@/components/browser/requests";
import { followServerClock } from "@/components/ui/clock";
import { isRefusal } from "@/lib/base/errors";
import { byTurn } from "@/lib/reviews/turns";
import type { QueuePage } from "@/lib/reviews/types";

export const POLL_MS = 3000;
export const QUEUE_KEY = ["queue"];

async function readPage(search: string, cursor: string): Promise<QueuePage> {
  const params = new URLSearchParams(search);
  if (cursor) params.set("cursor", cursor);
  const page = await readJson<QueuePage>(`queue?${params}`);
  followServerClock(page.now);
  return page;
}

/** One listing of the queue, kept fresh. `firstPage` is the whole open view as the server rendered it. */
export function useQueue(search: string, firstPage: QueuePage) {
  const query = useInfiniteQuery({
    queryKey: [...QUEUE_KEY, search],
    queryFn: ({ pageParam }) => readPage(search, pageParam),
    initialPageParam: "",
    getNextPageParam: (page) => page.next_cursor,
    initialData: search ? undefined : { pages: [firstPage], pageParams: [""] },
    refetchInterval: ({ state }) => !isRefusal(state.error) && POLL_MS,
    // For the count in the title of a tab that is out of sight.
    refetchIntervalInBackground: true,
  });
  const pages = query.data?.pages;
  const items = useMemo(() => {
    // A review that moves between two reads can be on both pages.
    const distinct = pages && new Map(pages.flatMap((page) => page.items).map((item) => [item.id, item]));
    return distinct && byTurn([...distinct.values()]).flat();
  }, [pages]);
  return { query, items, latest: pages?.[0] };
}

export type Queue = ReturnType<typeof useQueue>;
