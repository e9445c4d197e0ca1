import { isObject, type Json } from "@/lib/json/value";
import { Masker } from "./masker";
import { isSecretName } from "./names";
import { isMarkedSecret } from "./schema-guide";
import type { Findings } from "./types";

const SAMPLES = new Set(["default", "examples", "example", "const"]);
const BY_NAME = new Set(["properties", "patternProperties", "$defs", "definitions", "dependentSchemas"]);

/** A schema describes secrets without holding them, except in the sample values of a secret property. */
export function maskSchema(schema: Json): Findings & { value: Json } {
  const masker = new Masker();

  function walk(node: Json, inSecret: boolean): Json {
    if (Array.isArray(node)) return masker.items(node, (item) => walk(item, inSecret));
    if (!isObject(node)) return masker.value(node);
    const secret = inSecret || isMarkedSecret(node);
    return masker.fields(node, (item, keyword) => {
      if (SAMPLES.has(keyword)) return masker.value(item, secret);
      if (!BY_NAME.has(keyword) || !isObject(item)) return walk(item, secret);
      return masker.fields(item, (property, name) => walk(property, secret || isSecretName(name)));
    });
  }

  return { value: walk(schema, false), ...masker.findings };
}
