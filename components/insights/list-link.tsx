import Link from "next/link";
import type { ComponentProps } from "react";
import { cn } from "@/components/ui/cn";
import type { ListFilters, Tally } from "@/lib/insights/types";
import { formatLocalCount } from "./words";

export const BY_PEOPLE = { decided_by: "person" };

/** Both ends are fixed, so the list keeps its count while new reviews arrive. */
export const arrivedIn = ({ from, until }: Pick<Tally, "from" | "until">, agent: string | null): ListFilters => ({
  agent: agent ?? undefined,
  from,
  until,
});

function listHref(filters: ListFilters): string {
  const query = new URLSearchParams({ view: "all" });
  for (const [name, value] of Object.entries(filters)) if (value !== undefined) query.set(name, value);
  return `/?${query}`;
}

/** Leads to the reviews behind a figure. A page has hundreds, so none is fetched ahead. */
export function ListLink({ filters, ...props }: Omit<ComponentProps<"a">, "href"> & { filters: ListFilters }) {
  return <Link href={listHref(filters)} prefetch={false} {...props} />;
}

interface FigureProps {
  value: number | null;
  format?: (value: number) => string;
  filters: ListFilters;
}

/** A count of none leads nowhere. */
export function Figure({ value, format = formatLocalCount, filters }: FigureProps) {
  const box = "inline-block min-w-6 py-0.5 whitespace-nowrap tabular-nums";
  if (value === null || (value === 0 && format === formatLocalCount))
    return <span className={cn(box, "text-muted")}>{value ?? "–"}</span>;
  return (
    <ListLink filters={filters} className={cn(box, "link decoration-control/50")}>
      {format(value)}
    </ListLink>
  );
}
