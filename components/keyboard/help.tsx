import { useState } from "react";
import { VERB_KEYS, VERBS } from "@/components/labels/verbs";
import { Checkbox } from "@/components/ui/checkbox";
import { cn } from "@/components/ui/cn";
import { Dialog } from "@/components/ui/dialog";
import { GROUPS, listCommands } from "./commands";
import { KEY_CLASS, useKeyName } from "./key-hint";
import { PALETTE_KEY } from "./keys";
import { COMMIT_KEY } from "./one-step";
import { singleKeys } from "./preference";

/** Listed wherever the queue is, though they are commands only while a review or its form is open. */
const DECIDING = [
  ...VERBS.map((verb) => ({ label: verb.charAt(0).toUpperCase() + verb.slice(1), key: VERB_KEYS[verb] })),
  { label: "Commit, and go to the next review", key: COMMIT_KEY },
  { label: "Close the form, and keep the text", key: "escape" },
].map((shortcut) => ({ ...shortcut, group: "Decide" }));

function listShortcuts() {
  const commands = listCommands().filter(({ group }) => group !== "Decide");
  return [
    ...(commands.some(({ group }) => group === "Queue") ? DECIDING : []),
    ...commands,
    { group: "Go to", label: "A command, a page or a review", key: PALETTE_KEY },
  ];
}

function Shortcut({ label, keys }: { label: string; keys: string }) {
  return (
    <div className="flex items-center justify-between gap-3 py-0.5">
      <dt>{label}</dt>
      <dd className="flex">
        <kbd className={cn(KEY_CLASS, "h-5 min-w-5 bg-subtle text-xs")}>{useKeyName(keys)}</kbd>
      </dd>
    </div>
  );
}

export function Help({ onClose }: { onClose: () => void }) {
  const [commands] = useState(listShortcuts);
  return (
    <Dialog
      open
      onOpenChange={onClose}
      title="Keyboard shortcuts"
      description="Single keys do nothing while a form is open, while something saves, or in the middle of typed text."
      className="max-w-2xl sm:-mt-[8vh]"
    >
      <div className="-mb-4 gap-10 sm:columns-2">
        {GROUPS.map((group) => {
          const listed = commands.filter((command) => command.group === group && command.key);
          if (!listed.length) return null;
          return (
            <section key={group} className="break-inside-avoid pb-4">
              <h3 className="mb-1 text-xs font-medium text-muted">{group}</h3>
              <dl>{listed.map(({ label, key }) => key && <Shortcut key={label} label={label} keys={key} />)}</dl>
            </section>
          );
        })}
      </div>
      <div className="border-t pt-3">
        <Checkbox
          label="Use single-key shortcuts"
          checked={singleKeys.useValue()}
          onChange={(event) => singleKeys.set(event.target.checked)}
        />
        <p className="pl-6 text-xs text-muted">Without them, every command is still under Commands.</p>
      </div>
    </Dialog>
  );
}
