import { cn } from "@/components/ui/cn";

interface SwitchProps<Value extends string> {
  label: string;
  labels: Record<Value, string>;
  value: Value;
  onChange: (value: Value) => void;
}

export function Switch<Value extends string>({ label, labels, value, onChange }: SwitchProps<Value>) {
  return (
    <fieldset aria-label={label} className="flex rounded-md border bg-subtle p-0.5 text-sm">
      {(Object.keys(labels) as Value[]).map((each) => (
        <button
          key={each}
          type="button"
          aria-pressed={each === value}
          onClick={() => onChange(each)}
          className={cn(
            "h-6.5 flex-1 rounded-sm border px-2.5 font-medium whitespace-nowrap max-md:h-9.5",
            each === value ? "border-control/60 bg-surface text-ink" : "border-transparent text-muted hover:text-ink",
          )}
        >
          {labels[each]}
        </button>
      ))}
    </fieldset>
  );
}
