import { useQuery } from "@tanstack/react-query";
import { readJson } from "@/components/browser/requests";
import { POLL_MS, QUEUE_KEY } from "@/components/workspace/use-queue";
import { MAX_PAGE_SIZE } from "@/lib/base/limits";
import type { QueuePage, ReviewHead } from "@/lib/reviews/types";

/**
 * Follows the ticked reviews that are no longer among the loaded rows. One that arrivals pushed past the end of the page
 * still belongs to the listing, and is returned. Until the server has said which do, all of them are.
 */
export function usePushedOff(search: string, missing: ReviewHead[]): ReviewHead[] {
  const asked = missing.slice(0, MAX_PAGE_SIZE).map(({ number }) => number);
  const { data } = useQuery({
    queryKey: [...QUEUE_KEY, search, "among", asked],
    queryFn: () => {
      const params = new URLSearchParams(search);
      params.set("among", asked.join());
      params.set("limit", String(MAX_PAGE_SIZE));
      return readJson<QueuePage>(`queue?${params}`);
    },
    enabled: asked.length > 0,
    refetchInterval: POLL_MS,
    gcTime: 0,
  });
  return data ? [...data.items, ...missing.slice(MAX_PAGE_SIZE)] : missing;
}
