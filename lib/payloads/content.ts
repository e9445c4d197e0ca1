import type { Kind } from "@/db/types";
import { toPointer } from "@/lib/base/json/pointer";
import { stringifyJson } from "@/lib/base/json/stringify";
import type { JsonObject } from "@/lib/base/json/value";
import { Findings } from "@/lib/payloads/fields/findings";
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
