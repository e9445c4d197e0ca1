import type { DecisionType, OutcomeStatus } from "@/db/types";
import type { Miss } from "@/lib/reviews/types";

export const PERIODS = ["24h", "7d", "30d", "90d"] as const;
export type Period = (typeof PERIODS)[number];
export const DEFAULT_PERIOD: Period = "30d";

export const DECIDERS = ["person", "policy", "timeout", "nobody"] as const;
export type Decider = (typeof DECIDERS)[number];

export const GROUPINGS = ["tool", "agent", "operator"] as const;
export type Grouping = (typeof GROUPINGS)[number];

/** Filters of the list of reviews, as they stand in an address. */
export type ListFilters = Record<string, string | undefined>;

/** The decisions of people, and how long they took. The times are null where there are none. */
export type Decisions = Record<DecisionType, number> & { median_ms: number | null; p90_ms: number | null };

/** Of the reviews that arrived from `from` to just before `until`. */
export interface Tally extends Decisions, Record<Decider | Miss | OutcomeStatus, number> {
  from: string;
  until: string;
  reviews: number;
  /** How many were pending at `until`, whenever they arrived. */
  backlog: number;
}

export interface Group extends Decisions {
  name: string;
  decisions: number;
}

export interface Insights {
  agent: string | null;
  step: "hour" | "day";
  total: Tally;
  /** Oldest first. The last is still under way. */
  steps: Tally[];
  /** The largest groups, and how many there are in all. */
  groups: Record<Grouping, { items: Group[]; count: number }>;
}

export const SUGGESTION_DAYS = 30;

export interface Suggestion {
  agent: string;
  tool: string;
  approvals: number;
  median_ms: number;
  /** Lists those approvals. */
  filters: ListFilters;
  rule: { name: string; when: { agent: string; tool: string }; effect: "allow" };
}

export interface Attention {
  /** The calls that a rule allowed, and those that grants passed under it. */
  rules: { name: string; allowed: number; granted: number }[];
  grants: {
    id: string;
    by: string;
    agent: string;
    tool: string;
    used: number;
    review: { id: string; number: number };
  }[];
  /** `hours` are those in which they decided anything, and `busiest` is the most in one of those. */
  operators: { name: string; decisions: number; hours: number; busiest: number }[];
}
