import { useCommands } from "@/components/keyboard/commands";
import { cn } from "@/components/ui/cn";
import { Tabs } from "@/components/ui/tabs";
import { useWorkspace } from "@/components/workspace/workspace";
import { formatCount } from "@/lib/base/text";
import { QUEUE_VIEWS, type QueueView } from "@/lib/reviews/types";
import { type Listing, searchOf } from "./filters";
import { isPlainClick } from "./use-address";
import { VIEW_NAMES } from "./views";

/** In these, any review at all is a sign of trouble. */
const TROUBLED: QueueView[] = ["escalated", "unknown", "halted"];

export function QueueTabs({ listing, onChange }: { listing: Listing; onChange: (search: string) => void }) {
  const { counts } = useWorkspace();
  const tabs = QUEUE_VIEWS.map((view) => ({
    view,
    search: searchOf({ ...listing, view }),
    count: view === "closed" || view === "all" ? 0 : counts[view],
  }));
  useCommands(
    tabs.map(({ view, search }, index) => ({
      label: VIEW_NAMES[view],
      key: String(index + 1),
      group: "Views",
      run: () => onChange(search),
    })),
  );
  return (
    <Tabs label="Views of the queue" className="shrink-0 flex-wrap border-b px-2 py-1.5">
      {tabs.map(({ view, search, count }) => (
        <a
          key={view}
          href={`/${search}`}
          aria-current={view === listing.view ? "page" : undefined}
          className={cn(
            "inline-flex h-7 items-center gap-1 rounded-md px-2 font-medium whitespace-nowrap focus-visible:-outline-offset-2 max-md:h-9",
            view === listing.view ? "bg-selected" : "text-muted hover:bg-subtle hover:text-ink",
          )}
          onClick={(event) => {
            if (!isPlainClick(event)) return;
            event.preventDefault();
            onChange(search);
          }}
        >
          {VIEW_NAMES[view]}{" "}
          {count > 0 && (
            <span className={cn("text-xs tabular-nums", TROUBLED.includes(view) ? "text-warning" : "text-muted")}>
              {formatCount(count)}
            </span>
          )}
        </a>
      ))}
    </Tabs>
  );
}
