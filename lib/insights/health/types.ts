import { SIGNALS, type Signal } from "@/db/types";
import type { ListFilters } from "@/lib/insights/types";
import type { AfterAnswer } from "@/lib/reviews/types";

export { SIGNALS, type Signal };

export const SIGNAL_NAMES: Record<Signal, string> = {
  clarifications: "Clarification rate",
  answers: "Blocked after an answer",
  validation: "Validation failures",
  snapshot_size: "Snapshot size",
};

export const WINDOW_DAYS = 7;

/** Percentages, but for `snapshot_size`, which is a multiple of the median. */
export type Thresholds = Record<Signal | "minimum_sample", number>;

export const DEFAULT_THRESHOLDS: Thresholds = {
  clarifications: 15,
  answers: 30,
  validation: 2,
  snapshot_size: 3,
  minimum_sample: 20,
};

/** One signal of one agent. */
export interface Measure {
  agent: string;
  signal: Signal;
  /** How many reviews count against the agent. */
  count: number;
  /** Out of how many tasks, answers, reviews or snapshots. */
  sample: number;
  /** In the threshold's unit. Null without a sample. */
  value: number | null;
  threshold: number;
}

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

export const unitOf = (signal: Signal): string => (signal === "snapshot_size" ? "×" : "%");

export const formatValue = (signal: Signal, value: number): string => `${Number(value.toFixed(1))}${unitOf(signal)}`;
