import type { JsonObject } from "@/lib/base/json/value";
import { fold } from "@/lib/payloads/fields/spelling";

/** `raw` repeats the payload built from it, `state` is opaque, and the review's risk replaces the agent's own. */
const WITHHELD = new Set(["raw", "state", "risklevel"]);

/** The fields of a masked payload that a model may see. */
export const recordOf = (payload: JsonObject): JsonObject =>
  new Map([...payload].filter(([key]) => !WITHHELD.has(fold(key))));
