import { ChevronRight, ChevronsLeft, ScrollText, SearchX } from "lucide-react";
import { ButtonLink } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";
import { plural } from "@/lib/base/text";
import type { TitledRow } from "@/lib/history/types";
import { AuditEntry } from "./audit-entry";
import { auditHref, type Filters, isFiltered } from "./filters";

interface AuditHistoryProps {
  filters: Filters;
  /** Null when the address holds a value that was refused. */
  page: { items: TitledRow[]; next_cursor: string | null } | null;
}

export function AuditHistory({ filters, page }: AuditHistoryProps) {
  const showAll = <ButtonLink href="/audit">Show the whole history</ButtonLink>;
  if (!page) {
    return (
      <EmptyState icon={SearchX} title="These filters cannot be used" action={showAll} className="rounded-lg border">
        Correct the marked filter, or start again from the newest row.
      </EmptyState>
    );
  }
  if (page.items.length === 0) {
    return isFiltered(filters) || filters.cursor ? (
      <EmptyState icon={SearchX} title="No rows match" action={showAll} className="rounded-lg border">
        Try fewer words, or a wider range of dates. A person is found by their whole email address, and an agent by its
        whole name.
      </EmptyState>
    ) : (
      <EmptyState icon={ScrollText} title="Nothing has happened yet" className="rounded-lg border">
        Every review, decision and change of settings will be recorded here.
      </EmptyState>
    );
  }

  return (
    <div className="space-y-3">
      <ol aria-label="Audit rows" className="divide-y overflow-hidden rounded-lg border">
        {page.items.map((row) => (
          <AuditEntry key={`${row.id} ${filters.row}`} row={row} startsOpen={Boolean(filters.row)} />
        ))}
      </ol>
      <nav aria-label="Pages" className="flex flex-wrap items-center gap-2">
        <p role="status" className="mr-auto text-xs text-muted">
          {plural(page.items.length, "row")}, newest first. Times are in your time zone.
        </p>
        {filters.cursor && (
          <ButtonLink href={auditHref({ ...filters, cursor: undefined })}>
            <ChevronsLeft aria-hidden />
            Newest
          </ButtonLink>
        )}
        {page.next_cursor && (
          <ButtonLink href={auditHref({ ...filters, cursor: page.next_cursor })}>
            Older
            <ChevronRight aria-hidden />
          </ButtonLink>
        )}
      </nav>
    </div>
  );
}
