import type { ComponentProps } from "react";
import { cn } from "./cn";
import { TONE_FILL, TONE_TEXT, type Tone } from "./tone";

export function Badge({ tone = "neutral", className, ...props }: ComponentProps<"span"> & { tone?: Tone }) {
  return (
    <span
      className={cn(
        "inline-flex h-5 shrink-0 items-center gap-1 rounded-sm border px-1.5 font-sans text-xs font-medium whitespace-nowrap [&_svg]:size-3",
        TONE_FILL[tone],
        TONE_TEXT[tone],
        className,
      )}
      {...props}
    />
  );
}
