import { ChevronDown, Plus, Undo2, X } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { AgentLine } from "@/components/values/agent-text";
import type { Shape } from "@/components/values/shapes";
import { shapeName } from "./words";

interface FieldHeaderProps {
  controlId: string;
  name: string;
  /** The whole path, which tells the buttons of one field from those of the next. */
  label: string;
  note: string;
  unlisted: boolean;
  changed: boolean;
  /** The type, or a way to pick it. */
  children: ReactNode;
  onAdd?: () => void;
  onUndo?: () => void;
  onRemove?: () => void;
}

export function FieldHeader({
  controlId,
  name,
  label,
  note,
  unlisted,
  changed,
  children,
  ...actions
}: FieldHeaderProps) {
  const buttons = [
    ["Add", Plus, actions.onAdd],
    ["Undo", Undo2, actions.onUndo],
    ["Remove", X, actions.onRemove],
  ] as const;
  return (
    <div className="flex min-h-6 items-center gap-x-2 text-xs">
      <label htmlFor={controlId} className="min-w-0 text-[0.78125rem] font-medium">
        {name === "" ? <i>empty key</i> : <AgentLine mono text={name} />}
      </label>
      {note && <span className="shrink-0 text-muted">{note}</span>}
      {unlisted && <span className="shrink-0 font-medium text-warning">not in the schema</span>}
      {changed && <span className="shrink-0 font-medium text-info">changed</span>}
      <div className="ml-auto flex min-w-0 items-center gap-0.5">
        {children}
        {buttons.map(
          ([verb, Icon, onClick]) =>
            onClick && (
              <Button
                key={verb}
                variant="ghost"
                size="sm"
                title={verb}
                aria-label={`${verb} ${label}`}
                className="size-6 px-0 max-md:size-9"
                onClick={onClick}
              >
                <Icon aria-hidden />
              </Button>
            ),
        )}
      </div>
    </div>
  );
}

interface ShapePickerProps {
  label: string;
  shapes: Shape[];
  shape: Shape;
  onPick: (shape: Shape) => void;
}

export function ShapePicker({ label, shapes, shape, onPick }: ShapePickerProps) {
  const offered = shapes.includes(shape) ? shapes : [shape, ...shapes];
  return (
    <span className="relative min-w-0 text-muted hover:text-ink">
      <select
        aria-label={`Type of ${label}`}
        value={offered.indexOf(shape)}
        className="field-sizing-content h-6 max-w-full cursor-pointer appearance-none truncate rounded-md bg-canvas pr-5 pl-1.5 hover:bg-selected max-md:h-9"
        onChange={(event) => onPick(offered[Number(event.target.value)] ?? shape)}
      >
        {offered.map((one, index) => (
          <option key={index} value={index}>
            {shapeName(one, offered)}
          </option>
        ))}
      </select>
      <ChevronDown aria-hidden className="pointer-events-none absolute top-1/2 right-1 size-3 -translate-y-1/2" />
    </span>
  );
}
