import { useId } from "react";
import { AgentText } from "@/components/values/agent-text";
import type { Option } from "@/lib/reviews/types";

interface ChoicesProps {
  legend: string;
  options: Option[];
  value: string;
  onChange: (id: string) => void;
}

export function Choices({ legend, options, value, onChange }: ChoicesProps) {
  const name = useId();
  return (
    <fieldset className="min-w-0">
      <legend className="mb-1.5 font-medium">{legend}</legend>
      <div className="divide-y overflow-hidden rounded-lg border bg-surface">
        {options.map((option) => (
          <label
            key={option.id}
            className="flex cursor-pointer items-start gap-2.5 px-3 py-2 hover:bg-subtle has-checked:bg-subtle max-md:py-3"
          >
            <input
              type="radio"
              name={name}
              value={option.id}
              checked={option.id === value}
              onChange={() => onChange(option.id)}
              className="mt-0.5 size-4 shrink-0 accent-ink"
            />
            <AgentText text={option.label} className="min-w-0" />
          </label>
        ))}
      </div>
    </fieldset>
  );
}
