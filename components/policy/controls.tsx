import type { ComponentProps, ReactNode } from "react";
import { Checkbox } from "@/components/ui/checkbox";
import { Select } from "@/components/ui/select";

type Option = [value: string, label: string];

export const asOptions = (values: readonly string[]): Option[] => values.map((value) => [value, value]);

export const splitList = (text: string): string[] =>
  text
    .split(",")
    .map((item) => item.trim())
    .filter(Boolean);

/** A value that the working copy holds is always on show, even one that is not on offer. */
const including = (options: Option[], values: string[]) => [
  ...options,
  ...asOptions(values.filter((value) => !options.some(([known]) => known === value))),
];

export function Group({ legend, children }: { legend: string; children: ReactNode }) {
  return (
    <fieldset className="min-w-0 border-t pt-3">
      <legend className="pr-2 text-xs font-semibold tracking-wide text-muted uppercase">{legend}</legend>
      <div className="grid gap-4 sm:grid-cols-2">{children}</div>
    </fieldset>
  );
}

export function Pick({ options, value, ...props }: ComponentProps<"select"> & { options: Option[]; value: string }) {
  return (
    <Select value={value} {...props}>
      {including(options, [value]).map(([option, label]) => (
        <option key={option} value={option}>
          {label}
        </option>
      ))}
    </Select>
  );
}

interface TicksProps {
  legend: string;
  options: Option[];
  values: string[];
  error?: string;
  onChange: (values: string[]) => void;
}

export function Ticks({ legend, options, values, error, onChange }: TicksProps) {
  return (
    <fieldset className="min-w-0">
      <legend className="mb-1 font-medium">{legend}</legend>
      <div className="flex flex-wrap gap-x-4">
        {including(options, values).map(([value, label]) => (
          <Checkbox
            key={value}
            label={label}
            checked={values.includes(value)}
            onChange={({ target }) =>
              onChange(target.checked ? [...values, value] : values.filter((other) => other !== value))
            }
          />
        ))}
      </div>
      {error && (
        <div role="alert" className="mt-1 text-xs wrap-anywhere text-danger">
          {error}
        </div>
      )}
    </fieldset>
  );
}
