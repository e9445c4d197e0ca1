"use client";

import { ChevronRight } from "lucide-react";
import { useState } from "react";
import { cn } from "@/components/ui/cn";
import { Time } from "@/components/ui/time";
import { AgentLine } from "@/components/values/agent-text";
import { UNKNOWN_TIME } from "@/lib/audit/types";
import type { TitledRow } from "@/lib/history/types";
import { describeEvent } from "./describe-event";
import { EventDetails } from "./event-details";

/** One row of the history, which opens to all that it holds. */
export function AuditEntry({ row, startsOpen }: { row: TitledRow; startsOpen: boolean }) {
  const [open, setOpen] = useState(startsOpen);
  return (
    <li>
      <button
        type="button"
        aria-expanded={open}
        onClick={() => setOpen(!open)}
        className={cn(
          "grid w-full grid-cols-[1rem_minmax(0,1fr)] gap-x-3 gap-y-0.5 px-3 py-2 text-left hover:bg-subtle focus-visible:-outline-offset-2 md:grid-cols-[1rem_10.5rem_minmax(0,1fr)_minmax(0,1fr)]",
          open && "bg-subtle",
        )}
      >
        <ChevronRight aria-hidden className={cn("mt-0.5 size-4 text-muted", open && "rotate-90")} />
        <span className="text-xs/5 text-muted tabular-nums">
          {row.at === UNKNOWN_TIME ? "Unknown time" : <Time at={row.at} format="absolute" />}
        </span>
        <span className={cn("max-md:col-start-2", row.action === "audit.damaged" && "text-danger")}>
          <AgentLine text={row.actor.name} className="font-medium" /> <AgentLine text={describeEvent(row)} />
        </span>
        {row.subject && (
          <span className="line-clamp-2 text-xs/5 text-muted max-md:col-start-2">
            <span className="font-medium text-ink tabular-nums">#{row.subject.number}</span> · {row.subject.agent} ·{" "}
            <AgentLine text={row.subject.title} className="text-ink" />
          </span>
        )}
      </button>
      {open && <EventDetails row={row} />}
    </li>
  );
}
