import { messageOf } from "./errors.js";
import { RawJson, stringifyExact } from "./json.js";
import type { Outcome } from "./types.js";

export const MAX_RESULT_LENGTH = 1_000_000;

/** The names of this process's tools whose results stay out of Holdshort, in later calls' conversations too. */
export const unrecordedTools = new Set<string>();

export const unrecorded = ({ status }: Outcome): Outcome => ({ status, error: "The result was not recorded." });

/** A result that cannot be recorded whole is left out, and `error` says so. */
export function outcomeOf(status: Outcome["status"], result: unknown): Outcome {
  try {
    const text = stringifyExact(result);
    if (text.length <= MAX_RESULT_LENGTH) return { status, result: new RawJson(text) };
    return { status, error: "The result was too long to record." };
  } catch (error) {
    return { status, error: `The result was not recorded. ${messageOf(error)}` };
  }
}
