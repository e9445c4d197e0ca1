"use client";

import { useInfiniteQuery } from "@tanstack/react-query";
import { TicketCheck } from "lucide-react";
import { parseAsStringLiteral, useQueryState } from "nuqs";
import { readJson } from "@/components/browser/requests";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { Checkbox } from "@/components/ui/checkbox";
import { EmptyState } from "@/components/ui/empty-state";
import { Skeleton } from "@/components/ui/skeleton";
import type { Grant } from "@/lib/grants/types";
import { GrantRow } from "./grant-row";

const POLL_MS = 3000;

export function GrantList({ mayDecide }: { mayDecide: boolean }) {
  const [status, setStatus] = useQueryState("status", parseAsStringLiteral(["active", "all"]).withDefault("active"));
  const query = useInfiniteQuery({
    queryKey: ["grants", status],
    queryFn: ({ pageParam }) =>
      readJson<{ items: Grant[]; next_cursor: string | null }>(
        `grants?status=${status}${pageParam && `&cursor=${pageParam}`}`,
      ),
    initialPageParam: "",
    getNextPageParam: (page) => page.next_cursor,
    refetchInterval: POLL_MS,
  });
  const grants = query.data?.pages.flatMap((page) => page.items);
  return (
    <div className="space-y-3">
      <Checkbox
        label="Also show those that have ended"
        className="w-fit"
        checked={status === "all"}
        onChange={({ target }) => setStatus(target.checked ? "all" : "active")}
      />
      {query.error && (
        <Callout tone="warning" role="status" title="The grants could not be read">
          What is shown may be out of date. This page keeps trying.
        </Callout>
      )}
      {!grants && !query.error && <Skeleton className="h-24" />}
      {grants?.length === 0 && (
        <EmptyState
          icon={TicketCheck}
          title={status === "all" ? "No grant has been given" : "No grant is active"}
          className="rounded-lg border"
        >
          Where a rule permits grants, the Approve form offers to allow calls like that one for the rest of its run.
        </EmptyState>
      )}
      {grants && grants.length > 0 && (
        <ul aria-label="Grants" className="divide-y rounded-lg border">
          {grants.map((grant) => (
            <GrantRow key={grant.id} grant={grant} mayDecide={mayDecide} />
          ))}
        </ul>
      )}
      {query.hasNextPage && (
        <Button pending={query.isFetchingNextPage} onClick={() => query.fetchNextPage()}>
          Show earlier grants
        </Button>
      )}
    </div>
  );
}
