import type { Measure, Thresholds } from "@/lib/health/types";

export type AlertEvent =
  | { action: "alert.raised"; data: Measure }
  /** `alert_id` is the id of the row that raised it. */
  | { action: "alert.cleared"; data: Measure & { alert_id: number } };

export type HealthEvent = AlertEvent | { action: "thresholds.changed"; data: { from: Thresholds; to: Thresholds } };
