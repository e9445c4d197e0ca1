import { z } from "zod";
import { SIGNALS } from "@/db/types";
import { count, type EventOf, text } from "./shapes";

const measure = z.object({
  agent: text,
  signal: z.enum(SIGNALS),
  count,
  sample: count,
  value: z.number().nullable(),
  threshold: z.number(),
});
const thresholds = z.record(text, z.number());

const ALERT_EVENTS = {
  "alert.raised": measure,
  /** `alert_id` is the id of the row that raised it. */
  "alert.cleared": measure.extend({ alert_id: z.number() }),
};

export const HEALTH_EVENTS = { ...ALERT_EVENTS, "thresholds.changed": z.object({ from: thresholds, to: thresholds }) };

export type AlertEvent = EventOf<typeof ALERT_EVENTS>;
