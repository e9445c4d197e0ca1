import type { ReactNode } from "react";
import { cn } from "./cn";

interface SectionProps {
  title: ReactNode;
  description?: ReactNode;
  /** At the end of the heading's line: a count, a source or a button. */
  aside?: ReactNode;
  level?: 2 | 3;
  className?: string;
  children: ReactNode;
}

export function Section({ title, description, aside, level = 2, className, children }: SectionProps) {
  const Heading = `h${level}` as const;
  return (
    <section className={cn("min-w-0 space-y-2.5", className)}>
      <div>
        <div className="flex flex-wrap items-center justify-between gap-x-3 gap-y-1">
          <Heading className={level === 2 ? "font-semibold" : "font-medium"}>{title}</Heading>
          {aside && <div className="flex items-center gap-2 text-xs text-muted">{aside}</div>}
        </div>
        {description && <p className="mt-0.5 text-muted">{description}</p>}
      </div>
      {children}
    </section>
  );
}
