import type { ReactNode } from "react";

/** The card on a page that is seen before signing in. */
export function EntryCard({ title, lead, children }: { title: string; lead?: ReactNode; children: ReactNode }) {
  return (
    <div className="space-y-5 rounded-xl border bg-surface p-6 shadow-xs">
      <div className="space-y-1">
        <h1 className="text-lg font-semibold tracking-tight">{title}</h1>
        {lead && <p className="wrap-anywhere text-muted">{lead}</p>}
      </div>
      {children}
    </div>
  );
}
