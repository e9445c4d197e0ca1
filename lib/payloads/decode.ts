import { Refusal } from "@/lib/base/errors";
import { decodeText } from "@/lib/base/input/decode-text";
import { parseJson } from "@/lib/base/json/parse";
import type { Json } from "@/lib/base/json/value";
import { MAX_BODY_BYTES } from "@/lib/base/limits";

const MAX_REPEATS = 8192;

/** Blanks a code fence, where cutting it would shift the position of every error. */
function unwrap(text: string): string {
  const start = text.length - text.trimStart().length;
  const fence = /^(```|~~~)[`~]* *[a-z]*[5c]?/i.exec(text.slice(start, start + 32))?.[0];
  if (!fence) return text;
  let end = text.trimEnd().length;
  while (end > start + fence.length && text[end - 1] === fence[0]) end--;
  return text.slice(0, start) + " ".repeat(fence.length) + text.slice(start + fence.length, end);
}

/** The JSON in a posted body, with the pointers of its repeated keys. It may still hold NaN and Infinity. */
export function decodeBody(body: Uint8Array): { root: Json; repeated: Set<string> } {
  if (body.length > MAX_BODY_BYTES) {
    throw new Refusal("too_large", `The payload is larger than ${MAX_BODY_BYTES / 1024 / 1024} MiB.`);
  }
  const repeated = new Set<string>();
  // Each repeat costs at least a set amount. Many below one long key would otherwise take quadratic time.
  let budget = MAX_BODY_BYTES;
  const onDuplicate = (pointer: string) => {
    budget -= Math.max(pointer.length, MAX_BODY_BYTES / MAX_REPEATS);
    if (budget < 0) throw new Refusal("invalid_json", "Not valid JSON: too many keys are repeated.");
    repeated.add(pointer);
  };
  const text = unwrap(decodeText(body, "The payload", "invalid_json"));
  return { root: parseJson(text, { onDuplicate, nonFinite: true }), repeated };
}
