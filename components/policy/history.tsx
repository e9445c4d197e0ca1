import { useInfiniteQuery } from "@tanstack/react-query";
import { ChevronRight, History as HistoryIcon } from "lucide-react";
import { useState } from "react";
import { readJson } from "@/components/browser/requests";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Callout } from "@/components/ui/callout";
import { cn } from "@/components/ui/cn";
import { EmptyState } from "@/components/ui/empty-state";
import { Skeleton } from "@/components/ui/skeleton";
import { Time } from "@/components/ui/time";
import type { PolicyVersion } from "@/lib/policy/types";
import { TextDiff } from "./text-diff";

interface Versions {
  items: PolicyVersion[];
  next_cursor: string | null;
}

export function History({ inForce, onRestore }: { inForce: number; onRestore: (version: PolicyVersion) => void }) {
  const [open, setOpen] = useState<number | null>(inForce);
  const { data, error, hasNextPage, fetchNextPage, isFetching, refetch } = useInfiniteQuery({
    queryKey: ["policy", inForce, "versions"],
    queryFn: ({ pageParam: cursor }) => readJson<Versions>(`policy/versions?${new URLSearchParams({ cursor })}`),
    initialPageParam: "",
    getNextPageParam: (page) => page.next_cursor,
  });
  const failure = error && (
    <Callout
      tone="danger"
      role="alert"
      action={
        <Button size="sm" onClick={() => refetch()}>
          Try again
        </Button>
      }
    >
      The history did not load.
    </Callout>
  );
  if (!data) return failure || <Skeleton className="h-32" />;

  const versions = data.pages.flatMap(({ items }) => items);
  if (versions.length === 0) {
    return (
      <EmptyState icon={HistoryIcon} title="No versions yet" className="rounded-lg border border-dashed">
        Every policy that is applied is kept here, with who applied it.
      </EmptyState>
    );
  }
  // The last one loaded waits for the one before it, which its changes are measured against.
  const shown = hasNextPage ? versions.slice(0, -1) : versions;
  return (
    <div className="space-y-3">
      <ol aria-label="Versions" className="divide-y overflow-hidden rounded-lg border">
        {shown.map((entry, index) => {
          const { version, source, applied_by, applied_at } = entry;
          return (
            <li key={version}>
              <div className="flex items-center gap-2 pr-3">
                <button
                  type="button"
                  aria-expanded={open === version}
                  onClick={() => setOpen(open === version ? null : version)}
                  className="flex min-w-0 flex-1 flex-wrap items-center gap-x-2 px-3 py-2.5 text-left focus-visible:-outline-offset-2"
                >
                  <ChevronRight aria-hidden className={cn("size-4 text-muted", open === version && "rotate-90")} />
                  <span className="font-medium">Version {version}</span>
                  <span className="wrap-anywhere text-muted">
                    by {applied_by?.name}, {applied_at && <Time at={applied_at} format="absolute" />}
                  </span>
                </button>
                {index === 0 ? (
                  <Badge tone="success">In force</Badge>
                ) : (
                  <Button size="sm" aria-label={`Restore version ${version}`} onClick={() => onRestore(entry)}>
                    Restore
                  </Button>
                )}
              </div>
              {open === version && (
                <div className="px-3 pb-3">
                  <TextDiff before={versions[index + 1]?.source ?? ""} after={source} />
                </div>
              )}
            </li>
          );
        })}
      </ol>
      {failure}
      {hasNextPage && (
        <Button pending={isFetching} onClick={() => fetchNextPage()}>
          Show older versions
        </Button>
      )}
    </div>
  );
}
