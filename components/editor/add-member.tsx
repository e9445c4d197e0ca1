import { Plus } from "lucide-react";
import { type ComponentProps, useState } from "react";
import { Button } from "@/components/ui/button";
import { Input } from "@/components/ui/input";
import { AgentLine } from "@/components/values/agent-text";
import { propertiesOf, type Shape, takesOtherFields, wordOf } from "@/components/values/shapes";
import { nameOf, presetOf } from "./words";

const FIRST_OFFERED = 12;

function AddButton({ children, ...props }: ComponentProps<"button">) {
  return (
    <Button
      variant="ghost"
      size="sm"
      className="h-auto min-h-6 max-w-full gap-1 border-dashed border-control/50 px-1.5 whitespace-normal max-md:min-h-9"
      {...props}
    >
      <Plus aria-hidden />
      {children}
    </Button>
  );
}

export function AddItem({
  label,
  shape,
  count,
  onAdd,
}: {
  label: string;
  shape: Shape;
  count: number;
  onAdd: () => void;
}) {
  if (count >= Number(wordOf(shape, "maxItems") || Number.POSITIVE_INFINITY)) return null;
  return (
    <AddButton aria-label={`Add an item to ${label}`} onClick={onAdd}>
      Add an item
    </AddButton>
  );
}

interface AddFieldProps {
  label: string;
  path: string[];
  shape: Shape;
  has: (key: string) => boolean;
  onAdd: (key: string) => void;
}

/** Offers the optional fields that are not there, and a field of any name where the schema allows one. */
export function AddField({ label, path, shape, has, onAdd }: AddFieldProps) {
  const [limit, setLimit] = useState(FIRST_OFFERED);
  const [name, setName] = useState<string | null>(null);
  const absent = [...propertiesOf(shape).keys()].filter((key) => !has(key));
  const taken = name !== null && has(name);

  function addNamed() {
    if (!name || taken) return;
    onAdd(name);
    setName(null);
  }

  return (
    <div className="flex flex-wrap items-center gap-1.5 empty:hidden">
      {absent.slice(0, limit).map((key) => (
        <AddButton key={key} aria-label={`Add ${nameOf([...path, key])}`} onClick={() => onAdd(key)}>
          <AgentLine mono text={key} />
          <AgentLine text={presetOf(shape, key)} className="font-normal text-muted empty:hidden" />
        </AddButton>
      ))}
      {absent.length > limit && <AddButton onClick={() => setLimit(limit * 5)}>{absent.length - limit} more</AddButton>}
      {takesOtherFields(shape) && name === null && (
        <AddButton aria-label={`Add a field to ${label}`} onClick={() => setName("")}>
          Add a field
        </AddButton>
      )}
      {name !== null && (
        <div className="flex w-full flex-wrap gap-1.5">
          <Input
            autoFocus
            aria-label={`Name of the new field in ${label}`}
            aria-invalid={taken}
            placeholder="Name of the new field"
            autoCapitalize="none"
            spellCheck={false}
            value={name}
            className="flex-1 font-mono"
            onChange={(event) => setName(event.target.value)}
            onBlur={() => name || setName(null)}
            onKeyDown={(event) => {
              if (event.key !== "Enter" || event.nativeEvent.isComposing) return;
              event.preventDefault();
              event.stopPropagation();
              addNamed();
            }}
          />
          <Button disabled={!name || taken} onClick={addNamed}>
            Add
          </Button>
          <p aria-live="polite" className="w-full text-xs text-danger">
            {taken && "There is already a field with this name."}
          </p>
        </div>
      )}
    </div>
  );
}
