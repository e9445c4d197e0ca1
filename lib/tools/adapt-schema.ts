import { isObject, type Json, type JsonObject } from "@/lib/json/value";

const DATA = new Set(["const", "enum", "default", "examples"]);
const BY_NAME = new Set([
  "properties",
  "patternProperties",
  "$defs",
  "definitions",
  "dependencies",
  "dependentSchemas",
  "dependentRequired",
]);
const BOUNDS = { exclusiveMinimum: "minimum", exclusiveMaximum: "maximum" };

const mapFields = (object: JsonObject, change: (item: Json, key: string) => Json): JsonObject =>
  new Map(Array.from(object, ([key, item]) => [key, change(item, key)]));

/** A copy for Ajv, without the keywords that it would misread or refuse. */
export function adaptSchema(schema: Json): Json {
  if (Array.isArray(schema)) return schema.map(adaptSchema);
  if (!isObject(schema)) return schema;
  const adapted = mapFields(schema, (item, keyword) => {
    if (DATA.has(keyword)) return item;
    return BY_NAME.has(keyword) && isObject(item) ? mapFields(item, adaptSchema) : adaptSchema(item);
  });
  adapted.delete("$schema");
  // Ajv would return a promise, which reads as "valid".
  adapted.delete("$async");
  if (!adapted.has("type") || adapted.get("nullable") !== true) adapted.delete("nullable");
  // OpenAPI 3.0 and draft 4 write an exclusive bound as a flag beside the bound.
  for (const [exclusive, inclusive] of Object.entries(BOUNDS)) {
    const [flag, bound] = [adapted.get(exclusive), adapted.get(inclusive)];
    if (flag === true && bound !== undefined) adapted.set(exclusive, bound);
    else if (typeof flag === "boolean") adapted.delete(exclusive);
  }
  return adapted;
}
