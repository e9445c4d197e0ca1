"use client";

import { WifiOff } from "lucide-react";
import { useParams } from "next/navigation";
import { parseAsStringLiteral, useQueryState } from "nuqs";
import { type ReactNode, useState } from "react";
import { isOutage } from "@/components/shell/server";
import { cn } from "@/components/ui/cn";
import type { UserActor } from "@/lib/access/types";
import { QUEUE_VIEWS, type QueuePage } from "@/lib/reviews/types";
import { QueueList } from "./queue-list";
import { QueueTabs } from "./queue-tabs";
import { useQueue } from "./use-queue";
import { useRows } from "./use-rows";
import { type Workspace, WorkspaceContext } from "./workspace";

const viewParser = parseAsStringLiteral(QUEUE_VIEWS).withDefault("open").withOptions({ history: "push" });

interface SplitViewProps {
  user: UserActor;
  firstPage: QueuePage;
  children: ReactNode;
}

/** The queue, with a review beside it. A narrow window shows one of the two. */
export function SplitView({ user, firstPage, children }: SplitViewProps) {
  const selectedId = useParams<{ id?: string }>().id ?? null;
  const [view, setView] = useQueryState("view", viewParser);
  const [frozen, setFrozen] = useState(false);
  const [firstAgent, setFirstAgent] = useState<Workspace["firstAgent"]>(null);
  const queue = useQueue(view, firstPage);
  const { rows, held, showHeld } = useRows(view, queue.items, selectedId, frozen);

  // The counts stay while another view loads.
  const [latest, setLatest] = useState(firstPage);
  if (queue.latest && queue.latest !== latest) setLatest(queue.latest);
  const { counts, used } = latest;

  const place = rows.findIndex((row) => row.id === selectedId);
  const others = [...rows.slice(place + 1), ...rows.slice(0, Math.max(place, 0))];
  const next = others.find((row) => row.status === "pending") ?? null;
  const search = view === "open" ? "" : `?view=${view}`;
  const hasList = used || selectedId !== null;

  return (
    <WorkspaceContext value={{ user, counts, used, next, search, setFrozen, firstAgent, setFirstAgent }}>
      <div className="flex h-full flex-col">
        <div role="status" aria-label="Connection">
          {isOutage(queue.query.error) && (
            <p className="flex items-center justify-center gap-2 border-b border-warning/20 bg-warning-soft px-4 py-1.5 text-warning">
              <WifiOff aria-hidden className="size-4 shrink-0" />
              Connection lost. What you see may be out of date. Trying again…
            </p>
          )}
        </div>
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
              <QueueTabs view={view} counts={counts} onChange={setView} held={held} onShowHeld={showHeld} />
              <QueueList
                key={view}
                view={view}
                queue={queue}
                rows={rows}
                selectedId={selectedId}
                onMore={() => setFrozen(false)}
              />
            </section>
          )}
          <div className={cn("min-w-0 flex-1", hasList && !selectedId && "max-lg:hidden")}>{children}</div>
        </div>
      </div>
    </WorkspaceContext>
  );
}
