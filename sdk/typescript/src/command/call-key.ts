import { createHash } from "node:crypto";
import { isRecord, parseExact, stringifyExact } from "../json.js";

function sorted(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(sorted);
  if (!isRecord(value)) return value;
  return Object.fromEntries(
    Object.keys(value)
      .sort()
      .map((key) => [key, sorted(value[key])]),
  );
}

/** The same for a call and its repeat. Request ids are no use for this, since a repeat has a new one. */
export const callKey = (scope: unknown, tool: string, argumentsText: string): string =>
  createHash("sha256")
    .update(stringifyExact([scope, tool, sorted(parseExact(argumentsText))]))
    .digest("hex");

export const REPEAT_IT = "Repeat this call unchanged later to get the decision. Do not work around it.";
