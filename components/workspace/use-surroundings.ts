import { useQuery } from "@tanstack/react-query";
import { readJson } from "@/components/browser/requests";
import type { Surroundings } from "@/lib/reviews/types";
import { surroundingsKey } from "./use-review";

/** The live stream usually brings a change first. */
const POLL_MS = 10_000;

export const useSurroundings = (id: string) =>
  useQuery({
    queryKey: surroundingsKey(id),
    queryFn: () => readJson<Surroundings>(`reviews/${id}/surroundings`),
    refetchInterval: POLL_MS,
  });
