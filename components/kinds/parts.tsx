import { ChevronRight } from "lucide-react";
import { type ReactNode, useState } from "react";
import { cn } from "@/components/ui/cn";
import { Fact } from "@/components/ui/facts";
import { Section } from "@/components/ui/section";
import { AgentText } from "@/components/values/agent-text";
import { JsonValue } from "@/components/values/json-value";
import { parseStored } from "@/lib/base/json/parse";
import type { JsonText } from "@/lib/reviews/types";

function isFilled(value: unknown): boolean {
  if (Array.isArray(value)) return value.length > 0;
  if (typeof value === "object" && value !== null) return Object.values(value).some(isFilled);
  return value !== null && value !== undefined && value !== "{}" && value !== "[]";
}

export const anyFilled = (...values: unknown[]): boolean => values.some(isFilled);

interface TopicProps {
  title: string;
  /** What it shows. If all of that is empty, the topic is left out. */
  of: unknown[];
  aside?: ReactNode;
  children: ReactNode;
}

export function Topic({ title, of, aside, children }: TopicProps) {
  if (!anyFilled(...of)) return null;
  return (
    <Section level={3} title={title} aside={aside}>
      {children}
    </Section>
  );
}

/** The frame of what leads the page. */
export function LeadCard({ label, children }: { label: string; children: ReactNode }) {
  return (
    <section aria-label={label} className="overflow-hidden rounded-xl border border-control/40 shadow-xs">
      <h2 className="border-b bg-canvas px-4 py-2 text-xs font-medium text-muted">{label}</h2>
      <div className="space-y-3 px-4 py-3">{children}</div>
    </section>
  );
}

export function Prose({ text, className }: { text: string | null; className?: string }) {
  return text ? <AgentText text={text} className={cn("block", className)} /> : null;
}

/** The text that JSON holds, if it is a string. */
export const textIn = (json: JsonText | null): string | null =>
  json?.startsWith('"') ? String(parseStored(json)) : null;

/** A field that may be prose or data. */
export function Value({ json, className }: { json: JsonText | null; className?: string }) {
  if (!json || !isFilled(json)) return null;
  const text = textIn(json);
  if (text !== null) return <Prose text={text} className={className} />;
  const value = <JsonValue json={json} />;
  return /^[[{]/.test(json) ? <Box className="flex-1">{value}</Box> : value;
}

export function ValueFact({ label, json }: { label: string; json: JsonText | null }) {
  return <Fact label={label}>{anyFilled(json) && <Value json={json} />}</Fact>;
}

/** A remark under the main line of an item. */
export function Aside({ label, text }: { label: string; text: string | null }) {
  if (!text) return null;
  return (
    <p className="text-muted">
      {label} <AgentText text={text} className="text-ink" />
    </p>
  );
}

export function Box({ className, children }: { className?: string; children: ReactNode }) {
  return <div className={cn("min-w-0 rounded-lg border bg-canvas px-3 py-2", className)}>{children}</div>;
}

/** Its content is only rendered once it is opened, so a folded value may be large. */
export function Fold({
  label,
  startsOpen = false,
  children,
}: {
  label: ReactNode;
  startsOpen?: boolean;
  children: ReactNode;
}) {
  const [open, setOpen] = useState(startsOpen);
  return (
    <details open={open} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary className="-ml-1 flex min-h-6 w-fit max-w-full list-none items-center gap-1 rounded-sm pr-1.5 text-muted hover:bg-selected hover:text-ink max-md:min-h-9">
        <ChevronRight aria-hidden className={cn("size-3.5 shrink-0", open && "rotate-90")} />
        {label}
      </summary>
      {open && <div className="mt-1.5 space-y-1.5">{children}</div>}
    </details>
  );
}

/** `share` runs from 0 to 1. The same figure is always given in words beside it. */
export function Meter({ share, className = "bg-ink" }: { share: number; className?: string }) {
  return (
    <div aria-hidden className="h-1.5 overflow-hidden rounded-full bg-selected">
      <div className={cn("h-full rounded-full", className)} style={{ width: `${share * 100}%` }} />
    </div>
  );
}

const SAID_LENGTH = 600;

interface SaidProps {
  /** Who speaks, or what the text is. */
  by: string;
  strong?: boolean;
  /** Something between this row and the one above is left out. */
  afterGap?: boolean;
  text?: string | null;
  children?: ReactNode;
}

/** One row of the request. Give it `text` or `children`. */
export function Said({ by, strong, afterGap, text, children }: SaidProps) {
  if (!text && !children) return null;
  return (
    <div
      className={cn(
        "grid grid-cols-[2.75rem_minmax(0,1fr)] gap-x-2",
        afterGap && "border-t border-dashed border-control/50 pt-1.5",
      )}
    >
      <dt className={cn("text-xs/5", strong ? "font-semibold" : "text-muted")}>{by}</dt>
      <dd className="min-w-0">
        {text ? <AgentText text={text} firstPiece={SAID_LENGTH} className="block" /> : children}
      </dd>
    </div>
  );
}
