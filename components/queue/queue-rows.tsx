import { Layers } from "lucide-react";
import { Fragment } from "react";
import { AgentLine } from "@/components/values/agent-text";
import { useWorkspace } from "@/components/workspace/workspace";
import { bySession, byTurn } from "@/lib/reviews/turns";
import type { ReviewHead } from "@/lib/reviews/types";
import { QueueRow, Tick } from "./queue-row";
import type { Go } from "./use-address";
import type { Selection } from "./use-selection";

interface QueueRowsProps {
  rows: ReviewHead[];
  /** Groups them by session, and not by model turn. */
  byRun: boolean;
  selection: Selection;
  go: Go;
}

export function QueueRows({ rows, byRun, selection, go }: QueueRowsProps) {
  const { search, selectedId, user } = useWorkspace();
  const { mayDecide, toggle } = selection;
  const ticked = new Set(selection.ticked);
  return (
    <ul aria-label="Reviews">
      {(byRun ? bySession : byTurn)(rows).flatMap((group) => {
        const pending = group.filter((row) => row.status === "pending");
        const run = byRun ? group[0]?.session_id : null;
        const isGroup = group.length > 1 || Boolean(run);
        return group.map((row, index) => (
          <Fragment key={row.id}>
            {isGroup && index === 0 && (
              <li className="relative flex h-8 items-center gap-1.5 border-b bg-canvas pr-4 pl-9 text-xs text-muted">
                {mayDecide && pending.length > 0 && (
                  <Tick
                    label={`Select the ${run ? "run" : "turn"} of #${row.number}`}
                    checked={pending.every((each) => ticked.has(each))}
                    onChange={() => toggle(pending)}
                  />
                )}
                <Layers aria-hidden className="size-3.5 shrink-0" />
                <AgentLine
                  text={
                    run
                      ? `${group.length} listed from ${row.agent}, run ${run}`
                      : `${group.length} calls in one turn of ${row.agent}`
                  }
                  className="truncate"
                />
              </li>
            )}
            <QueueRow
              row={row}
              search={search}
              userId={user.id}
              selected={row.id === selectedId}
              inGroup={isGroup}
              ticked={ticked.has(row)}
              onTick={mayDecide ? toggle : null}
              go={go}
            />
          </Fragment>
        ));
      })}
    </ul>
  );
}
