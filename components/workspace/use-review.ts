import { queryOptions, skipToken, useQuery, useQueryClient } from "@tanstack/react-query";
import { isOutage, readJson } from "@/components/browser/requests";
import type { ReviewBody, ReviewState } from "@/lib/reviews/types";
import { POLL_MS, QUEUE_KEY } from "./use-queue";

const BODY_TIMEOUT_SECONDS = 120;

export const stateQuery = (id: string) =>
  queryOptions({
    queryKey: ["review", id, "state"],
    queryFn: () => readJson<ReviewState>(`reviews/${encodeURIComponent(id)}/state`),
  });

export const surroundingsKey = (id: string) => ["review", id, "surroundings"];

/** The queue to which the user's own edit or move has sent the review, out of their sight. Forgotten with the page. */
export function useMovedTo(id: string) {
  const client = useQueryClient();
  const queryKey = ["review", id, "moved"];
  const { data } = useQuery<string>({ queryKey, queryFn: skipToken, gcTime: 0 });
  return { movedTo: data, setMovedTo: (queue: string) => client.setQueryData(queryKey, queue) };
}

/** The state is asked for often. The body is fetched again only when the state has moved past its version. */
export function useReview(id: string) {
  const { movedTo } = useMovedTo(id);
  const state = useQuery({ ...stateQuery(id), enabled: !movedTo, staleTime: 0, refetchInterval: POLL_MS });
  const version = state.data?.review.version ?? 0;
  const body = useQuery({
    queryKey: ["review", id, "body"],
    queryFn: () => readJson<ReviewBody>(`reviews/${encodeURIComponent(id)}/body`, BODY_TIMEOUT_SECONDS),
    refetchOnWindowFocus: false,
    // Bodies can be megabytes each.
    gcTime: 30_000,
    refetchInterval: ({ state: { data, error } }) =>
      isOutage(error) ? POLL_MS : !error && data !== undefined && data.version < version && 100,
  });
  return { state, body, movedTo };
}

/** Resolves once the page shows how the review stands now. */
export function useRefresh(id: string): () => Promise<void> {
  const client = useQueryClient();
  return async () => {
    await client.invalidateQueries({ queryKey: stateQuery(id).queryKey });
    void client.invalidateQueries({ queryKey: surroundingsKey(id) });
    void client.invalidateQueries({ queryKey: QUEUE_KEY });
  };
}
