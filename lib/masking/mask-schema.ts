import { isObject, type Json } from "@/lib/base/json/value";
import { FOR_OTHERS } from "./for-others";
import { Masker } from "./masker";
import { markOf } from "./schema-guide";
import type { Aim, Findings, Hint } from "./types";

const SAMPLES = new Set(["default", "examples", "example", "const"]);
const BY_NAME = new Set(["properties", "patternProperties", "$defs", "definitions", "dependentSchemas"]);

/** A schema describes secrets without holding them, except in the sample values of a secret property. */
export function maskSchema(
  schema: Json,
  aim: Aim = FOR_OTHERS,
  { isRegistered = false } = {},
): Findings & { value: Json } {
  const masker = new Masker(aim);

  function walk(node: Json, name: string, within: Hint): Json {
    if (Array.isArray(node)) return masker.items(node, (item) => walk(item, name, within));
    if (!isObject(node)) return masker.value(node, "id");
    const hint = aim.hintAt({ name, namedBy: "field", within, mark: markOf(node), isRegistered });
    return masker.fields(node, (item, keyword) => {
      if (SAMPLES.has(keyword)) return masker.value(item, hint);
      if (!BY_NAME.has(keyword) || !isObject(item)) return walk(item, "", hint);
      return masker.fields(item, (property, key) => walk(property, key, hint));
    });
  }

  return { value: walk(schema, "", "none"), ...masker.findings };
}
