import type { z } from "zod";
import type { reviewFilters } from "@/lib/reviews/filters";
import { QUEUE_VIEWS, type QueueView } from "@/lib/reviews/types";

export type FilterName = keyof z.input<typeof reviewFilters> | "sort";

/** Typed by the server's filters, so that the page cannot miss one. */
export const FILTER_LABELS: Record<FilterName, string> = {
  q: "Search",
  status: "Status",
  kind: "Kind",
  risk: "Risk",
  priority: "Priority",
  decision: "Decision",
  outcome: "Outcome",
  decided_by: "Decided by",
  agent: "Agent",
  tool: "Tool",
  queue: "Queue",
  session_id: "Session",
  task_id: "Task",
  correlation_id: "Correlation id",
  group_id: "Turn",
  to: "Addressed to",
  from: "From",
  until: "Until",
  open_at: "Pending at",
  missed: "Missed deadline",
  after_answer: "After the answer",
  degraded: "Failed validation",
  halting: "Halts a task",
  larger_than: "Bytes, more than",
  sort: "Order",
};

export const FILTER_NAMES = Object.keys(FILTER_LABELS) as FilterName[];
export const LIST_FILTERS: FilterName[] = [
  "status",
  "kind",
  "risk",
  "priority",
  "decision",
  "outcome",
  "missed",
  "after_answer",
];
export const TIME_FILTERS: FilterName[] = ["from", "until", "open_at"];

export type Filters = Partial<Record<FilterName, string>>;

/** Which reviews the queue lists. */
export interface Listing {
  view: QueueView;
  filters: Filters;
}

export function readListing(params: URLSearchParams): Listing {
  const filters: Filters = {};
  for (const name of FILTER_NAMES) {
    const value = LIST_FILTERS.includes(name) ? params.getAll(name).join(",") : params.get(name);
    if (value) filters[name] = value;
  }
  return { view: QUEUE_VIEWS.find((name) => name === params.get("view")) ?? "open", filters };
}

/** The end of an address, which is empty for the whole open view. One listing has one spelling. */
export function searchOf({ view, filters }: Listing): string {
  const params = new URLSearchParams(view === "open" ? {} : { view });
  for (const name of FILTER_NAMES) if (filters[name]) params.set(name, filters[name]);
  return `${params}` && `?${params}`;
}

export const isFiltered = (filters: Filters): boolean => Object.keys(filters).some((name) => name !== "sort");

export const inWords = (value: string): string => value.replaceAll("_", " ");
