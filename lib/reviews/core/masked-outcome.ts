import { maskJsonText } from "@/lib/masking/mask";
import type { OutcomeData } from "@/lib/reviews/types";

export const isSameData = (a: OutcomeData | null, b: OutcomeData) => a?.result === b.result && a?.error === b.error;

/** Null where there is nothing to mask. */
export async function maskedOutcome(data: OutcomeData, known: string[]): Promise<OutcomeData | null> {
  const shown = { result: await maskJsonText(data.result, known), error: await maskJsonText(data.error, known) };
  return isSameData(shown, data) ? null : shown;
}
