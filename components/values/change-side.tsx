import type { ReactNode } from "react";
import { cn } from "@/components/ui/cn";

export function ChangeSide({ side, children }: { side: "before" | "after"; children: ReactNode }) {
  const before = side === "before";
  return (
    <div className={cn("flex gap-3 px-3 py-1.5", before ? "bg-danger-soft" : "bg-success-soft")}>
      <span className={cn("w-10 shrink-0 text-xs/5 font-medium", before ? "text-danger" : "text-success")}>
        {before ? "Before" : "After"}
      </span>
      <div className="min-w-0 flex-1">{children}</div>
    </div>
  );
}
