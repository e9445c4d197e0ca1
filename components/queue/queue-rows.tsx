import { Layers } from "lucide-react";
import { Fragment } from "react";
import { AgentLine } from "@/components/values/agent-text";
import { useWorkspace } from "@/components/workspace/workspace";
import { byTurn } from "@/lib/reviews/turns";
import type { ReviewHead } from "@/lib/reviews/types";
import { QueueRow, Tick } from "./queue-row";
import type { Go } from "./use-address";
import type { Selection } from "./use-selection";

export function QueueRows({ rows, selection, go }: { rows: ReviewHead[]; selection: Selection; go: Go }) {
  const { search, selectedId, user } = useWorkspace();
  const { mayDecide, toggle } = selection;
  const ticked = new Set(selection.ticked);
  return (
    <ul aria-label="Reviews">
      {byTurn(rows).flatMap((turn) => {
        const pending = turn.filter((row) => row.status === "pending");
        return turn.map((row, index) => (
          <Fragment key={row.id}>
            {turn.length > 1 && index === 0 && (
              <li className="relative flex h-8 items-center gap-1.5 border-b bg-canvas pr-4 pl-9 text-xs text-muted">
                {mayDecide && pending.length > 0 && (
                  <Tick
                    label={`Select the turn of #${row.number}`}
                    checked={pending.every((each) => ticked.has(each))}
                    onChange={() => toggle(pending)}
                  />
                )}
                <Layers aria-hidden className="size-3.5 shrink-0" />
                <AgentLine text={`${turn.length} calls in one turn of ${row.agent}`} className="truncate" />
              </li>
            )}
            <QueueRow
              row={row}
              search={search}
              userId={user.id}
              selected={row.id === selectedId}
              inTurn={turn.length > 1}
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
