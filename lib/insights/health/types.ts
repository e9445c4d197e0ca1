import { SIGNALS, type Signal } from "@/db/types";
import type { Measure } from "@/lib/audit/measures";
import type { Attention, Insights, ListFilters, Suggestion } from "@/lib/insights/types";
import type { AfterAnswer } from "@/lib/reviews/types";

export { SIGNALS, type Signal };

/** Percentages, but for `snapshot_size`, which is a multiple of the median. */
export type Thresholds = Record<Signal | "minimum_sample", number>;

export const DEFAULT_THRESHOLDS: Thresholds = {
  clarifications: 15,
  answers: 30,
  validation: 2,
  snapshot_size: 3,
  minimum_sample: 20,
};

export interface Reading extends Measure {
  /** `recovering`: back under the threshold, but not yet far enough to end its alert. */
  state: "alert" | "recovering" | "fine" | "too_few";
  text: string;
  /** When its alert was raised. */
  since: string | null;
  /** Lists the reviews of `count`. */
  filters: ListFilters;
}

export interface Health {
  from: string;
  until: string;
  thresholds: Thresholds;
  /** Those with a review or a task in the window. */
  agents: { agent: string; readings: Reading[]; answers: Record<AfterAnswer, number> }[];
}

export interface Overview extends Insights {
  attention: Attention;
  /** Null for a lead. */
  health: Health | null;
  suggestions: Suggestion[];
}
