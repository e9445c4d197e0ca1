import type { Kind } from "@/db/types";
import { digest } from "@/lib/digest";
import { canonicalJson } from "@/lib/json/stringify";
import { isObject, type Json, type JsonObject } from "@/lib/json/value";
import { looksLikeDate } from "./dates";
import type { Action } from "./reading";
import { fold, scalarText } from "./spelling";

const TRACES = new Set(["traceid", "traceurl", "traceparent", "spanid", "correlationid"]);
const TIMES = new Set(["timestamp", "at", "time", "createdat", "updatedat", "deadline", "timeout"]);
/** These say how the review is to be handled, or repeat its kind. */
const NOT_CONTENT = new Set(["kind", "handoff_type", "timestamp", "timeout_threshold"]);

function isIncidental(key: string, value: Json): boolean {
  const name = fold(key);
  return TRACES.has(name) || (TIMES.has(name) && looksLikeDate(scalarText(value) ?? ""));
}

function timeless(value: Json): Json {
  if (Array.isArray(value)) return value.map(timeless);
  if (!isObject(value)) return value;
  const kept: JsonObject = new Map();
  for (const [key, item] of value) if (!isIncidental(key, item)) kept.set(key, timeless(item));
  return kept;
}

/** The same for a post and its retry, although the retry was written later. */
export function contentDigest(kind: Kind, payload: JsonObject, action: Action | null): string {
  if (action) return digest(canonicalJson([kind, action.tool, action.arguments]));
  return digest(canonicalJson([kind, timeless(new Map([...payload].filter(([key]) => !NOT_CONTENT.has(key))))]));
}
