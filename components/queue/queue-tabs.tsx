import { ArrowDown } from "lucide-react";
import { Button } from "@/components/ui/button";
import { cn } from "@/components/ui/cn";
import { TabLink, Tabs } from "@/components/ui/tabs";
import type { QueuePage, QueueView } from "@/lib/reviews/types";

const TABS = ["open", "halted", "closed"] as const;
const LABELS = { open: "Open", halted: "Halted", closed: "Closed" };

interface QueueTabsProps {
  view: QueueView;
  counts: QueuePage["counts"];
  onChange: (view: QueueView) => void;
  held: number;
  onShowHeld: () => void;
}

export function QueueTabs({ view, counts, onChange, held, onShowHeld }: QueueTabsProps) {
  return (
    <div className="flex h-12 shrink-0 items-center justify-between gap-2 border-b px-2">
      <Tabs label="Views of the queue">
        {TABS.map((name) => (
          <TabLink
            key={name}
            href={`?view=${name}`}
            current={name === view}
            onClick={(event) => {
              if (event.metaKey || event.ctrlKey || event.shiftKey) return;
              event.preventDefault();
              onChange(name);
            }}
          >
            {LABELS[name]}{" "}
            {name !== "closed" && counts[name] > 0 && (
              <span className={cn("text-xs tabular-nums", name === "halted" ? "text-warning" : "text-muted")}>
                {counts[name].toLocaleString("en")}
              </span>
            )}
          </TabLink>
        ))}
      </Tabs>
      <div aria-live="polite">
        {held > 0 && (
          <Button size="sm" onClick={onShowHeld}>
            <ArrowDown aria-hidden />
            {held} new
          </Button>
        )}
      </div>
    </div>
  );
}
