import type { Measure } from "@/lib/audit/measures";
import type { Reading } from "./types";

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
