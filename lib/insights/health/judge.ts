import { plural } from "@/lib/base/text";
import { formatValue, type Measure, type Reading, unitOf, WINDOW_DAYS } from "./types";

/** However large the sample, one event is no alarm. */
const MIN_EVENTS = 2;
/** An alert ends only this far back from its edge, so a figure that hovers there is reported once. */
const MARGIN = 0.9;

export function stateOf(measure: Measure, minimumSample: number, isRaised: boolean): Reading["state"] {
  const { count, sample, value, threshold } = measure;
  // Clarifications are counted against tasks, and an agent that keeps asking ends few tasks, or none.
  const evidence = Math.max(sample, count);
  const isOver = (share: number) =>
    count >= MIN_EVENTS && evidence >= minimumSample * share && (value ?? Infinity) > threshold * share;
  if (isOver(1)) return "alert";
  if (isRaised && isOver(MARGIN)) return "recovering";
  return evidence < minimumSample ? "too_few" : "fine";
}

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
