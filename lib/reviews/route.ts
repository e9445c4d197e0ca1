import { DEFAULT_QUEUE, MANAGERS_QUEUE } from "@/lib/access/types";
import type { Reading } from "@/lib/payloads/reading";
import type { ReviewRow } from "./stored";
import { LEVELS, type Level } from "./types";

const HOUR_MS = 3_600_000;
const LONGEST_WAIT_MS = 72 * HOUR_MS;
const VALID_FOR_MS = 24 * HOUR_MS;

export type Route = Pick<
  ReviewRow,
  "risk" | "priority" | "queue" | "requiresConfirmation" | "timeoutMs" | "onTimeout" | "escalateTo" | "validForMs"
>;

export const highestRisk = (...levels: (Level | null | undefined)[]): Level =>
  LEVELS.find((level) => levels.includes(level)) ?? "medium";

export const isHighRisk = (risk: Level): boolean => risk === "high" || risk === "critical";

/** Who decides, how carefully and by when. What the agent sent can only make this stricter. */
export function routeReview({ envelope }: Reading, toolRisk: Level | null): Route {
  const risk = highestRisk(envelope.risk, toolRisk);
  const authority = envelope.approvalAuthority?.trim().toLowerCase() ?? DEFAULT_QUEUE;
  return {
    risk,
    priority: envelope.priority ?? risk,
    queue: authority === DEFAULT_QUEUE ? DEFAULT_QUEUE : MANAGERS_QUEUE,
    requiresConfirmation: isHighRisk(risk) || envelope.asksForConfirmation,
    timeoutMs: Math.ceil(Math.min(envelope.timeoutMs ?? LONGEST_WAIT_MS, LONGEST_WAIT_MS)),
    onTimeout: envelope.onTimeout ?? "abort",
    escalateTo: [MANAGERS_QUEUE],
    validForMs: VALID_FOR_MS,
  };
}
