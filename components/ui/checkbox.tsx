import type { ComponentProps, ReactNode } from "react";
import { cn } from "./cn";

export function Checkbox({ label, className, ...props }: ComponentProps<"input"> & { label: ReactNode }) {
  return (
    <label className={cn("flex cursor-pointer items-start gap-2 py-0.5 max-md:py-3", className)}>
      <input type="checkbox" className="mt-0.5 size-4 shrink-0 accent-ink" {...props} />
      <span className="min-w-0">{label}</span>
    </label>
  );
}
