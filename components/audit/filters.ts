const FILTERS = ["action", "actor", "agent", "tool", "review", "from", "to"] as const;
const PARAMETERS = [...FILTERS, "cursor"] as const;

/** The audit page's address. `from` and `to` are instants, so a shared link shows the same rows in any zone. */
export type Filters = Partial<Record<(typeof PARAMETERS)[number], string>>;

export function readFilters(values: Record<string, unknown>): Filters {
  const filters: Filters = {};
  for (const name of PARAMETERS) {
    const [value] = [values[name]].flat();
    if (typeof value === "string" && value.trim()) filters[name] = value.trim();
  }
  return filters;
}

export const isFiltered = (filters: Filters): boolean => FILTERS.some((name) => filters[name]);

export function auditHref(filters: Filters): string {
  const query = new URLSearchParams(readFilters(filters)).toString();
  return query ? `/audit?${query}` : "/audit";
}

export const exportHref = (filters: Filters, format: "csv" | "jsonl"): string =>
  `/api/ui/audit/export?${new URLSearchParams({ ...readFilters({ ...filters, cursor: "" }), format })}`;

export function toAuditQuery({ review, ...rest }: Filters) {
  const number = review?.match(/^#?(\d+)$/)?.[1];
  return number ? { ...rest, review_number: number } : { ...rest, review_id: review };
}

/** The reader's calendar day of an instant, as a date field holds it. */
export function toLocalDay(instant: string | undefined): string {
  const date = new Date(instant ?? "");
  if (Number.isNaN(date.getTime())) return "";
  return new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
}

/** The first or last instant of a day in the reader's zone. */
export const toInstant = (day: string, edge: "from" | "to"): string =>
  day && new Date(`${day}T${edge === "from" ? "00:00:00.000" : "23:59:59.999"}`).toISOString();
