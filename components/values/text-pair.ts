import type { JsonObject } from "@/lib/base/json/value";

/** Longer text is shown as it is, piece by piece, since a diff draws every line at once. */
const MAX_LENGTH = 60_000;
const MAX_LINES = 1500;

export const fitsDiff = (...texts: string[]): boolean =>
  texts.every((text) => text.length <= MAX_LENGTH && text.split("\n", MAX_LINES + 1).length <= MAX_LINES);

const OLD_TEXT = /^(old|Old)(_?(?:str(?:ing)?|text|content|source|code|lines?|body))$/i;

export interface TextPair {
  oldKey: string;
  newKey: string;
  before: string;
  after: string;
}

/** The old and the new text of an edit, such as `old_string` and `new_string`, or `oldText` and `newText`. */
export function textPairIn(object: JsonObject): TextPair | null {
  if (object.size > 20) return null;
  for (const [oldKey, before] of object) {
    const [, old, rest] = OLD_TEXT.exec(oldKey) ?? [];
    const newKey = `${old === "old" ? "new" : "New"}${rest}`;
    const after = object.get(newKey);
    if (!old || typeof before !== "string" || typeof after !== "string") continue;
    if (before !== after && fitsDiff(before, after)) return { oldKey, newKey, before, after };
  }
  return null;
}
