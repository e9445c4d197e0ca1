// What a health alert records, and how it is put into words.
import type { Signal } from "@/db/types";
import { plural } from "@/lib/base/text";

export const SIGNAL_NAMES: Record<Signal, string> = {
  clarifications: "Clarification rate",
  answers: "Blocked after an answer",
  validation: "Validation failures",
  snapshot_size: "Snapshot size",
};

export const WINDOW_DAYS = 7;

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

export const unitOf = (signal: Signal): string => (signal === "snapshot_size" ? "×" : "%");

export const formatValue = (signal: Signal, value: number): string => `${Number(value.toFixed(1))}${unitOf(signal)}`;

/** Holds numbers and the agent's name, which an admin chose, and nothing that an agent wrote. */
export function describeMeasure({ agent, signal, count, sample, value, threshold }: Measure): string {
  const figure = formatValue(signal, value ?? 0);
  const limit = `${threshold}${unitOf(signal)}`;
  const rate = `in the last ${WINDOW_DAYS} days${value === null ? "" : ` (${figure}; the threshold is ${limit})`}.`;
  switch (signal) {
    case "clarifications":
      return `${agent} asked for ${plural(count, "clarification")} and ended ${plural(sample, "task")} ${rate}`;
    case "answers":
      return `${agent} asked again or failed after ${count} of ${plural(sample, "answer")} ${rate}`;
    case "validation":
      return `${count} of ${plural(sample, "payload")} from ${agent} failed validation ${rate}`;
    case "snapshot_size":
      return `${agent} posted ${plural(count, "snapshot")} of over ${limit} its usual size in the last 24 hours${count ? ` (the largest is ${figure})` : ""}.`;
  }
}
