import { maskJsonText } from "@/lib/masking/mask";
import type { OutcomeData } from "@/lib/reviews/types";

export const isSameData = (a: OutcomeData | null, b: OutcomeData) => a?.result === b.result && a?.error === b.error;

/** Null where there is nothing to mask. */
export function maskedOutcome(data: OutcomeData, known: string[]): OutcomeData | null {
  const mask = (text: string | null) => text && maskJsonText(text, known);
  const shown = { result: mask(data.result), error: mask(data.error) };
  return isSameData(shown, data) ? null : shown;
}
