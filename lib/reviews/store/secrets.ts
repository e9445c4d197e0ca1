// What may hold a secret is stored whole, beside a masked copy that is null where there is nothing to mask.
import { sql } from "drizzle-orm";
import { payloads } from "@/db/schema";
import type { Decision, JsonText, Option, OutcomeData, Whole } from "@/db/types";
import type { PayloadRow, ReviewRow } from "./read-review";

/** Gives the value with its secrets. It is for the review's agent, for the policy, and for making masked copies. */
export function unmasked<Value>(stored: Whole<Value>): Value;
export function unmasked<Value>(stored: Whole<Value> | null): Value | null;
export function unmasked(stored: unknown): unknown {
  return stored;
}

/** For storing a value in a column that only `unmasked` can read. */
export function asWhole(value: null): null;
export function asWhole<Value>(value: NonNullable<Value>): Whole<Value>;
export function asWhole<Value>(value: Value | null): Whole<Value> | null;
export function asWhole(value: unknown): unknown {
  return value;
}

// Everyone else reads through these.

export const shownPayload = (stored: Pick<PayloadRow, "payload" | "maskedPayload">): JsonText =>
  stored.maskedPayload ?? unmasked(stored.payload);

export const shownArguments = (stored: Pick<PayloadRow, "arguments" | "maskedArguments">): JsonText | null =>
  stored.maskedArguments ?? unmasked(stored.arguments);

export const SHOWN_ARGUMENTS = sql`coalesce(${payloads.maskedArguments}, ${payloads.arguments})`;

export const shownOutcome = (stored: Pick<PayloadRow, "outcomeData" | "maskedOutcomeData">): OutcomeData | null =>
  stored.maskedOutcomeData ?? unmasked(stored.outcomeData);

export const shownOptions = (row: ReviewRow): Option[] => row.maskedOptions ?? row.options;

export const shownDecision = (row: Pick<ReviewRow, "decision" | "maskedDecision">): Decision | null =>
  row.maskedDecision ?? row.decision;
