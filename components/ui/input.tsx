import type { ComponentProps } from "react";
import { cn } from "./cn";

// A phone zooms in on a control whose text is under 16 pixels.
export const CONTROL_CLASS =
  "w-full min-w-0 rounded-md border border-control/70 bg-surface px-2.5 text-sm text-ink placeholder:text-muted focus-visible:-outline-offset-1 disabled:opacity-60 aria-invalid:border-danger max-md:text-[1rem]";

export function Input({ className, ...props }: ComponentProps<"input">) {
  return <input className={cn(CONTROL_CLASS, "h-8 max-md:h-11", className)} {...props} />;
}
