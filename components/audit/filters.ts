import { DECISION_ACTIONS } from "@/lib/audit/types";

const FILTERS = ["q", "action", "actor", "agent", "tool", "review", "row", "from", "to"] as const;
const PARAMETERS = [...FILTERS, "zone", "cursor"] as const;

export const EXPORT_PATH = "/api/ui/audit/export";

/** The audit page's address. It names the zone of its days, so a shared link shows the same rows anywhere. */
export type Filters = Partial<Record<(typeof PARAMETERS)[number], string>>;

export function readFilters(values: Record<string, unknown>): Filters {
  const filters: Filters = {};
  for (const name of PARAMETERS) {
    const given = [values[name]].flat();
    const value = name === "action" ? given.join(",") : given[0];
    if (typeof value === "string" && value.trim()) filters[name] = value.trim();
  }
  if (!filters.from && !filters.to) delete filters.zone;
  return filters;
}

export const isFiltered = (filters: Filters): boolean => FILTERS.some((name) => filters[name]);

export function auditHref(filters: Filters): string {
  const query = new URLSearchParams(readFilters(filters)).toString();
  return query ? `/audit?${query}` : "/audit";
}

export const exportHref = (filters: Filters, format: string): string =>
  `${EXPORT_PATH}?${new URLSearchParams({ ...readFilters({ ...filters, cursor: "" }), format })}`;

/** The choices of the action filter that stand for several actions. */
const WIDER_CHOICES = new Map<string, readonly string[]>([
  ["decision", DECISION_ACTIONS],
  ["review.approved", ["review.approved", "review.edited"]],
]);

export function toAuditQuery({ review, row, action, ...rest }: Filters) {
  const actions = new Set(action?.split(",").flatMap((choice) => WIDER_CHOICES.get(choice) ?? choice));
  const query = { ...rest, id: row, action: action && [...actions].join(",") };
  const number = review?.match(/^#?(\d+)$/)?.[1];
  return number ? { ...query, review_number: number } : { ...query, review_id: review };
}
