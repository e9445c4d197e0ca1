import { X } from "lucide-react";
import { useState } from "react";
import { useCommands, usePausedKeys } from "@/components/keyboard/commands";
import { KeyHint } from "@/components/keyboard/key-hint";
import { onDemand } from "@/components/keyboard/on-demand";
import { Button } from "@/components/ui/button";
import type { Bulk } from "./bulk-dialog";
import { MOST_AT_ONCE, type Selection } from "./use-selection";

const useBulkDialog = onDemand(() => import("./bulk-dialog"));

const TYPES = [
  { type: "approve", label: "Approve", key: "shift+a" },
  { type: "reject", label: "Reject", key: "shift+r" },
] as const;

export function SelectionBar({ selection: { ticked, left, set } }: { selection: Selection }) {
  const [bulk, setBulk] = useState<Bulk | null>(null);
  // Each dialog keeps its own note until it is sent.
  const [notes, setNotes] = useState({ approve: "", reject: "" });
  const dialog = useBulkDialog(ticked.length > 0 || bulk !== null, () => setBulk(null));
  usePausedKeys(bulk !== null);

  const tooMany = ticked.length > MOST_AT_ONCE;
  const open = (type: Bulk["type"]) => setBulk({ type, ids: ticked.map(({ id }) => id) });
  useCommands(
    TYPES.map(({ type, label, key }) => ({
      label: `${label} the selected reviews`,
      key,
      group: "Select",
      disabled: !ticked.length || tooMany,
      run: () => open(type),
    })),
  );

  return (
    <>
      <p role="status" className="sr-only">
        {ticked.length > 0 && `${ticked.length} selected`}
      </p>
      {ticked.length > 0 && (
        <section
          aria-label="Selected reviews"
          className="flex min-h-14.25 shrink-0 items-center gap-1.5 border-t bg-canvas py-2 pr-3 pl-1"
        >
          <Button variant="ghost" size="icon" aria-label="Select none" onClick={() => set([])}>
            <X aria-hidden />
          </Button>
          <span className="mr-auto -ml-1 font-medium tabular-nums">
            {ticked.length} selected
            {left > 0 && <span className="block text-xs font-normal text-warning">{left} left the list</span>}
            {tooMany && <span className="block text-xs font-normal text-warning">At most {MOST_AT_ONCE}</span>}
          </span>
          {TYPES.map(({ type, label, key }) => (
            <Button key={type} disabled={tooMany} aria-keyshortcuts={key} className="px-2" onClick={() => open(type)}>
              {label}…
              <KeyHint of={key} className="max-xl:hidden" />
            </Button>
          ))}
        </section>
      )}
      {bulk && dialog && (
        <dialog.BulkDialog
          bulk={bulk}
          note={notes[bulk.type]}
          onNote={(note) => setNotes({ ...notes, [bulk.type]: note })}
          onDecided={(ids) => set(ticked.filter(({ id }) => !ids.includes(id)))}
          onClose={() => setBulk(null)}
        />
      )}
    </>
  );
}
