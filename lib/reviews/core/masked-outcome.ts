import { giveWay } from "@/lib/base/give-way";
import { parseStored } from "@/lib/base/json/parse";
import { stringifyJson } from "@/lib/base/json/stringify";
import { maskJsonInTurns } from "@/lib/masking/mask";
import type { OutcomeData } from "@/lib/reviews/types";

export const isSameData = (a: OutcomeData | null, b: OutcomeData) => a?.result === b.result && a?.error === b.error;

async function mask(text: string | null, known: string[]): Promise<string | null> {
  if (!text) return text;
  await giveWay(text.length);
  const { value } = await maskJsonInTurns(text.length, parseStored(text), { known });
  await giveWay(text.length);
  return stringifyJson(value);
}

/** Null where there is nothing to mask. */
export async function maskedOutcome(data: OutcomeData, known: string[]): Promise<OutcomeData | null> {
  const shown = { result: await mask(data.result, known), error: await mask(data.error, known) };
  return isSameData(shown, data) ? null : shown;
}
