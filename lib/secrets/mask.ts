import type { Json } from "@/lib/json/value";
import { Masker } from "./masker";
import { guideOf } from "./schema-guide";
import type { Findings, MaskOptions } from "./types";

/** Hides secrets found by name, by pattern or by schema. Returns the same value when it holds none. */
export function maskJson(value: Json, { schemas = [], known }: MaskOptions = {}): Findings & { value: Json } {
  const masker = new Masker(known);
  return { value: masker.value(value, false, guideOf(schemas)), ...masker.findings };
}

export const maskText = (text: string, known?: string[]): string => new Masker(known).text(text);
