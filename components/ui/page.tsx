import type { ReactNode } from "react";
import { cn } from "./cn";

/** The column of an ordinary page. The shell supplies `<main>` and scrolls it. */
export function Page({ className, children }: { className?: string; children: ReactNode }) {
  return (
    <div className={cn("mx-auto w-full max-w-5xl space-y-6 px-4 py-6 md:px-8 md:py-8", className)}>{children}</div>
  );
}
