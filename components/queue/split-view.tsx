"use client";

import { useQuery } from "@tanstack/react-query";
import { WifiOff } from "lucide-react";
import { type ReactNode, useMemo, useState } from "react";
import { isOutage } from "@/components/browser/requests";
import { cn } from "@/components/ui/cn";
import { useQueue } from "@/components/workspace/use-queue";
import { stateQuery, useReview } from "@/components/workspace/use-review";
import { useSurroundings } from "@/components/workspace/use-surroundings";
import { type Workspace, WorkspaceContext } from "@/components/workspace/workspace";
import type { UserActor } from "@/lib/base/actors";
import { can } from "@/lib/base/permissions";
import { bySession } from "@/lib/reviews/turns";
import type { QueuePage } from "@/lib/reviews/types";
import { readListing, searchOf } from "./filters";
import { groupsByRun } from "./grouping";
import { QueueHeader } from "./queue-header";
import { QueueList } from "./queue-list";
import { QueueRows } from "./queue-rows";
import { SelectionBar } from "./selection-bar";
import { useAddress } from "./use-address";
import { useLive } from "./use-live";
import { useRows } from "./use-rows";
import { useSelection } from "./use-selection";
import { useStepping } from "./use-stepping";

/** Keeps a review loaded, so that turning to it takes no time. */
function Preload({ id }: { id: string }) {
  useReview(id);
  useSurroundings(id);
  return null;
}

function TabTitle({ id, waiting }: { id: string | null; waiting: number }) {
  const number = useQuery({ ...stateQuery(id ?? ""), enabled: false }).data?.review.number;
  const place = id ? `Review${number ? ` #${number}` : ""}` : "Queue";
  return <title>{`${waiting > 0 ? `(${waiting}) ` : ""}${place} · Holdshort`}</title>;
}

interface SplitViewProps {
  user: UserActor;
  firstPage: QueuePage;
  children: ReactNode;
}

/** The queue, with a review beside it. A narrow window shows one of the two. */
export function SplitView({ user, firstPage, children }: SplitViewProps) {
  const address = useAddress();
  const { id: selectedId, search, go } = address;
  const listing = readListing(new URLSearchParams(search));
  const [frozen, setFrozen] = useState(false);
  const [firstAgent, setFirstAgent] = useState<Workspace["firstAgent"]>(null);
  const queue = useQueue(search, firstPage);
  const byRun = groupsByRun.useValue();
  // The keys step through the rows in the order in which they are drawn.
  const ordered = useMemo(
    () => (byRun && queue.items ? bySession(queue.items).flat() : queue.items),
    [byRun, queue.items],
  );
  const { rows, held, showHeld } = useRows(search, ordered, selectedId, frozen);
  const { ahead, ...stepping } = useStepping({ userId: user.id, view: listing.view, address, queue, rows });
  const selection = useSelection({
    listed: rows,
    more: queue.query.hasNextPage,
    search,
    selectedId,
    mayDecide: can(user, "review.decide"),
  });
  useLive();

  // The counts stay while another view loads.
  const [latest, setLatest] = useState(firstPage);
  if (queue.latest && queue.latest !== latest) setLatest(queue.latest);
  const { counts, used } = latest;
  const hasList = used || selectedId !== null;

  return (
    <WorkspaceContext
      value={{ user, counts, used, selectedId, search, ...stepping, setFrozen, firstAgent, setFirstAgent }}
    >
      <TabTitle id={selectedId} waiting={counts.open} />
      {ahead.map((id) => (
        <Preload key={id} id={id} />
      ))}
      <div className="flex h-full flex-col">
        <div role="status" aria-label="Connection">
          {isOutage(queue.query.error) && (
            <p className="flex items-center justify-center gap-2 border-b border-warning/20 bg-warning-soft px-4 py-1.5 text-warning">
              <WifiOff aria-hidden className="size-4 shrink-0" />
              Connection lost. What you see may be out of date. Trying again…
            </p>
          )}
        </div>
        <p role="status" aria-label="Last decision" className="sr-only">
          {stepping.decided?.result}
        </p>
        <div className="flex min-h-0 flex-1">
          {hasList && (
            <section
              aria-label="Queue"
              className={cn(
                "flex w-full shrink-0 flex-col lg:w-88 lg:border-r xl:w-100",
                selectedId && "max-lg:hidden",
              )}
            >
              {!selectedId && <h1 className="sr-only">Queue</h1>}
              <QueueHeader listing={listing} go={go} held={held} onShowHeld={showHeld} />
              <QueueList
                key={search}
                listing={listing}
                queue={queue}
                empty={selection.rows.length === 0}
                onList={(other) => go({ id: selectedId, search: searchOf(other) })}
                onMore={() => setFrozen(false)}
              >
                <QueueRows rows={selection.rows} byRun={byRun} selection={selection} go={go} />
              </QueueList>
              {selection.mayDecide && <SelectionBar selection={selection} />}
            </section>
          )}
          <div className={cn("min-w-0 flex-1", hasList && !selectedId && "max-lg:hidden")}>{children}</div>
        </div>
      </div>
    </WorkspaceContext>
  );
}
