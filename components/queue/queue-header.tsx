import { ArrowDown, ListFilter } from "lucide-react";
import { useState } from "react";
import { useCommands, usePausedKeys } from "@/components/keyboard/commands";
import { onDemand } from "@/components/keyboard/on-demand";
import { Button } from "@/components/ui/button";
import { useWorkspace } from "@/components/workspace/workspace";
import { DesktopNotifications } from "./desktop-notifications";
import { FilterChips } from "./filter-chips";
import { type Filters, type Listing, searchOf } from "./filters";
import { GroupingSwitch } from "./grouping";
import { QueueTabs } from "./queue-tabs";
import { SearchBox } from "./search-box";
import type { Go } from "./use-address";

const useFilterDialog = onDemand(() => import("./filter-dialog"));

interface QueueHeaderProps {
  listing: Listing;
  go: Go;
  /** How many arrivals are held back. */
  held: number;
  onShowHeld: () => void;
}

export function QueueHeader({ listing: { view, filters }, go, held, onShowHeld }: QueueHeaderProps) {
  const { selectedId: id, search } = useWorkspace();
  const setFilters = (changed: Filters, how?: "replace") =>
    go({ id, search: searchOf({ view, filters: changed }) }, how);

  const [filtering, setFiltering] = useState(false);
  const dialog = useFilterDialog(filtering, () => setFiltering(false));
  usePausedKeys(filtering);
  useCommands([
    { label: "Filter", key: "f", group: "Queue", run: () => setFiltering(true) },
    { label: "Clear the filters", group: "Queue", disabled: !Object.keys(filters).length, run: () => setFilters({}) },
  ]);

  return (
    <>
      <div className="flex h-12 shrink-0 items-center gap-1 border-b pr-2 pl-3">
        <SearchBox
          words={filters.q ?? ""}
          // One search is one step of the browser's history, however it was typed.
          onChange={(q) => setFilters({ ...filters, q }, filters.q ? "replace" : undefined)}
          onReveal={() => go({ id: null, search })}
        />
        <div aria-live="polite">
          {held > 0 && (
            <Button size="sm" onClick={onShowHeld}>
              <ArrowDown aria-hidden />
              {held} new
            </Button>
          )}
        </div>
        <Button variant="ghost" aria-keyshortcuts="f" className="px-2" onClick={() => setFiltering(true)}>
          <ListFilter aria-hidden />
          Filter
        </Button>
        <GroupingSwitch />
        <DesktopNotifications onOpen={(arrived) => go({ id: arrived, search })} />
      </div>
      <QueueTabs listing={{ view, filters }} onChange={(to) => go({ id, search: to })} />
      <FilterChips filters={filters} onChange={setFilters} />
      {dialog && <dialog.FilterDialog filters={filters} onChange={setFilters} onClose={() => setFiltering(false)} />}
    </>
  );
}
