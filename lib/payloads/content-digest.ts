import type { Kind } from "@/db/types";
import { digest } from "@/lib/base/digest";
import { canonicalJson, canonicalJsonWithout } from "@/lib/base/json/stringify";
import type { Json, JsonObject } from "@/lib/base/json/value";
import { looksLikeDate } from "@/lib/payloads/fields/dates";
import { fold, scalarText } from "@/lib/payloads/fields/spelling";
import type { Action } from "@/lib/payloads/kinds/reading";

const TRACES = new Set(["traceid", "traceurl", "traceparent", "spanid", "correlationid"]);
const TIMES = new Set(["timestamp", "at", "time", "createdat", "updatedat", "deadline", "timeout"]);
/** These say how the review is to be handled, or repeat its kind. */
const NOT_CONTENT = ["kind", "handoff_type", "timestamp", "timeout_threshold"];

function isIncidental(key: string, value: Json): boolean {
  const name = fold(key);
  return TRACES.has(name) || (TIMES.has(name) && looksLikeDate(scalarText(value) ?? ""));
}

/** The same for a post and its retry, although the retry was written later. */
export function contentDigest(kind: Kind, payload: JsonObject, action: Action | null): string {
  if (action) return digest(canonicalJson([kind, action.tool, action.arguments]));
  const content = new Map(payload);
  for (const key of NOT_CONTENT) content.delete(key);
  return digest(canonicalJsonWithout([kind, content], isIncidental));
}
