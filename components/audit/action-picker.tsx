import { ChevronDown } from "lucide-react";
import { Popover } from "radix-ui";
import type { ComponentProps } from "react";
import { Checkbox } from "@/components/ui/checkbox";
import { cn } from "@/components/ui/cn";
import { CONTROL_CLASS } from "@/components/ui/input";
import { ACTION_LABELS } from "./action-labels";

const LABELS = new Map(Object.values(ACTION_LABELS).flatMap((labels) => Object.entries(labels)));
const labelOf = (action: string) => LABELS.get(action) ?? action;

interface ActionPickerProps extends Omit<ComponentProps<"button">, "value" | "onChange"> {
  /** With commas between, as in the address. */
  value: string;
  onChange: (value: string) => void;
}

export function ActionPicker({ value, onChange, ...trigger }: ActionPickerProps) {
  const chosen = value.split(",").filter(Boolean);
  const unknown = chosen.filter((action) => !LABELS.has(action));
  const groups = Object.entries(ACTION_LABELS).map(([group, labels]) => ({ group, actions: Object.keys(labels) }));
  if (unknown.length) groups.unshift({ group: "Unknown", actions: unknown });
  const toggle = (action: string) =>
    onChange((chosen.includes(action) ? chosen.filter((it) => it !== action) : [...chosen, action]).join(","));

  return (
    <Popover.Root>
      <Popover.Trigger
        {...trigger}
        className={cn(CONTROL_CLASS, "flex min-h-8 items-center justify-between gap-2 py-1 text-left max-md:min-h-11")}
      >
        <span className={cn("min-w-0 wrap-anywhere", !value && "text-muted")}>
          {chosen.map(labelOf).join("; ") || "Any action"}
        </span>
        <ChevronDown aria-hidden className="size-4 shrink-0 text-muted" />
      </Popover.Trigger>
      <Popover.Portal>
        <Popover.Content
          aria-label="Actions"
          align="start"
          sideOffset={4}
          collisionPadding={8}
          className="z-50 max-h-[min(24rem,var(--radix-popover-content-available-height))] w-72 space-y-3 overflow-y-auto rounded-lg border bg-surface p-3 shadow-lg"
        >
          {groups.map(({ group, actions }) => (
            <fieldset key={group}>
              <legend className="mb-1 text-xs text-muted">{group}</legend>
              {actions.map((action) => (
                <Checkbox
                  key={action}
                  label={labelOf(action)}
                  checked={chosen.includes(action)}
                  onChange={() => toggle(action)}
                />
              ))}
            </fieldset>
          ))}
        </Popover.Content>
      </Popover.Portal>
    </Popover.Root>
  );
}
