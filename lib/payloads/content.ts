import type { Kind } from "@/db/types";
import { toPointer } from "@/lib/json/pointer";
import { stringifyJson } from "@/lib/json/stringify";
import type { JsonObject } from "@/lib/json/value";
import { Findings } from "./findings";
import { kinds } from "./kinds";
import type { ReviewContent } from "./types";

/** A stored payload as plain data for its view. It takes any payload, however degraded. */
export function contentOf(kind: Kind, payload: JsonObject): ReviewContent {
  const findings = new Findings();
  const fields = kinds[kind].project(payload, findings);
  const other = findings.other.map(([pointer, value, key]) => ({
    pointer: key === undefined ? pointer : pointer + toPointer([key]),
    value: stringifyJson(value),
  }));
  return { ...fields, kind, other } as ReviewContent;
}
