import { cn } from "./cn";

/** The marking at which an aircraft stops before a runway: two solid lines, then two dashed. */
export function Mark({ className }: { className?: string }) {
  return (
    <svg viewBox="0 0 32 32" aria-hidden="true" className={cn("size-5 shrink-0", className)}>
      <rect width="32" height="32" rx="7" className="fill-[#1c1c20] dark:fill-selected" />
      <path d="M5 8.5h22M5 13.5h22" stroke="#ffc933" strokeWidth="2.5" strokeDasharray="5.5 2.75" />
      <path d="M5 18.5h22M5 23.5h22" stroke="#ffc933" strokeWidth="2.5" />
    </svg>
  );
}

export function Wordmark({ className }: { className?: string }) {
  return (
    <span className={cn("inline-flex items-center gap-2 text-base font-semibold tracking-tight", className)}>
      <Mark className="size-[1.45em]" />
      Holdshort
    </span>
  );
}
