import type { ComponentProps } from "react";
import { cn } from "./cn";

/** Takes a plain `<thead>`, `<tbody>` and `<tr>`, with Th and Td as cells. It scrolls sideways where it does not fit. */
export function Table({ label, className, ...props }: ComponentProps<"table"> & { label: string }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a keyboard must be able to scroll it
    <div tabIndex={0} className="relative overflow-x-auto rounded-lg border">
      <table aria-label={label} className={cn("w-full text-left [&>tbody>tr]:border-t", className)} {...props} />
    </div>
  );
}

export function Th({ className, ...props }: ComponentProps<"th">) {
  return (
    <th
      scope="col"
      className={cn("h-8 bg-canvas px-3 text-xs font-medium whitespace-nowrap text-muted", className)}
      {...props}
    />
  );
}

/** Heads the last column, of buttons or a menu. It is as narrow as they allow, and named only for a screen reader. */
export function ActionsTh() {
  return (
    <Th className="w-0">
      <span className="sr-only">Actions</span>
    </Th>
  );
}

export function Td({ className, ...props }: ComponentProps<"td">) {
  return <td className={cn("px-3 py-2", className)} {...props} />;
}
