import { isNumber, isObject, type Json, type JsonObject } from "@/lib/base/json/value";

/** What other drafts, Swagger and Gemini call a keyword. Gemini's snake_case is handled by rule. */
const SYNONYMS = new Map([
  ["$dynamicRef", "$ref"],
  ["$recursiveRef", "$ref"],
  ["divisibleBy", "multipleOf"],
  ["x-nullable", "nullable"],
]);
const BOUNDS = { exclusiveMinimum: "minimum", exclusiveMaximum: "maximum" };
const NUMERAL = /^-?(?:0|[1-9]\d*)(?:\.\d+)?$/;
const ANY_TYPE = ["any", "type_unspecified"];
/** Null is a value for these. For any other keyword, it means that the keyword is not set. */
const TAKES_NULL = ["const", "default"];

export const listOf = (value: Json | undefined): Json[] =>
  value === undefined ? [] : Array.isArray(value) ? value : [value];

/** Gemini writes its counts, and the members of an enum of numbers, as text. */
export const asNumber = (value: Json): Json =>
  typeof value === "string" && NUMERAL.test(value) ? { digits: value } : value;

function standardName(keyword: string, value: Json): string {
  if (keyword === "ref" && typeof value === "string" && value.startsWith("#/")) return "$ref";
  return SYNONYMS.get(keyword) ?? keyword.replace(/_([a-z])/g, (_, letter: string) => letter.toUpperCase());
}

function alsoRequire(schema: JsonObject, parts: Json[]): void {
  if (parts.length) schema.set("allOf", [...listOf(schema.get("allOf")), ...parts]);
}

function standardizeTypes(schema: JsonObject): void {
  if (!schema.has("type")) return;
  const types = listOf(schema.get("type")).map((type) =>
    type === null ? "null" : typeof type === "string" ? type.toLowerCase() : type,
  );
  schema.delete("type");
  if (ANY_TYPE.some((any) => types.includes(any))) return;
  // Draft 3 allows whole schemas among the types.
  if (types.length > 1 && types.some(isObject)) {
    alsoRequire(schema, [
      new Map([["anyOf", types.map((type) => (isObject(type) ? type : new Map([["type", type]])))]]),
    ]);
    return;
  }
  schema.set("type", types.length === 1 ? (types[0] ?? null) : [...new Set(types)]);

  const members = schema.get("enum");
  if (!Array.isArray(members) || !members.length) return;
  const numeric = !types.includes("string") && (types.includes("integer") || types.includes("number"));
  // OpenAI makes an enum optional by adding null to its type alone.
  const addsNull = types.length > 1 && types.includes("null") && !members.includes(null);
  schema.set("enum", [...(numeric ? members.map(asNumber) : members), ...(addsNull ? [null] : [])]);
}

/** Draft 3, and many tools since, put `"required": true` on the property itself. */
function standardizeRequired(schema: JsonObject): void {
  if (typeof schema.get("required") === "boolean") schema.delete("required");
  const [properties, required = []] = [schema.get("properties"), schema.get("required")];
  if (!isObject(properties) || !Array.isArray(required)) return;
  const flagged = [...properties].filter(([, property]) => isObject(property) && property.get("required") === true);
  if (flagged.length) schema.set("required", [...required, ...flagged.map(([name]) => name)]);
}

/** Python's bare Infinity arrives as text. */
const sizeOf = (bound: Json): number => Number(isNumber(bound) ? bound.digits : typeof bound === "string" && bound);

function standardizeBounds(schema: JsonObject): void {
  for (const [keyword, bound] of schema) {
    if (/^max|Maximum$/.test(keyword) && sizeOf(bound) === Infinity) schema.delete(keyword);
    if (/^min|Minimum$/.test(keyword) && sizeOf(bound) === -Infinity) schema.delete(keyword);
  }
  // OpenAPI 3.0 and draft 4 write an exclusive bound as a flag beside the bound.
  for (const [exclusive, inclusive] of Object.entries(BOUNDS)) {
    const [flag, bound] = [schema.get(exclusive), schema.get(inclusive)];
    if (flag === true && bound !== undefined) schema.set(exclusive, bound);
    else if (typeof flag === "boolean") schema.delete(exclusive);
  }
}

/** OpenAPI 3.0 allows nothing beside a `$ref`, so `nullable` is often one level down from what it is meant for. */
function liftNullable(schema: JsonObject): void {
  const nullable = (keyword: string) =>
    listOf(schema.get(keyword))
      .filter(isObject)
      .filter((part) => part.get("nullable") === true);
  const saysOnlyThat = (part: JsonObject) => [...part.keys()].every((key) => ["nullable", "description"].includes(key));
  // Null would fit several branches of `oneOf`, and so be refused.
  if (nullable("allOf").some(saysOnlyThat) || nullable("oneOf").length > 1) schema.set("nullable", true);
}

function standardizeOlderDrafts(schema: JsonObject): void {
  const items = schema.get("items");
  if (Array.isArray(items) && !schema.has("prefixItems")) {
    if (items.length) schema.set("prefixItems", items);
    schema.set("items", schema.get("additionalItems") ?? true);
  }
  const dependencies = schema.get("dependencies");
  if (isObject(dependencies)) {
    const [names, parts]: [JsonObject, JsonObject] = [new Map(), new Map()];
    for (const [name, need] of dependencies) {
      if (typeof need === "string" || Array.isArray(need)) names.set(name, listOf(need));
      else parts.set(name, need);
    }
    alsoRequire(schema, [new Map([["dependentRequired", names]]).set("dependentSchemas", parts)]);
  }
  alsoRequire(schema, listOf(schema.get("extends")));
  const disallowed = schema.get("disallow");
  if (disallowed !== undefined) alsoRequire(schema, [new Map([["not", new Map([["type", disallowed]])]])]);
}

/** One level of a schema in the keywords of draft 2020-12, wherever another way of writing it can mean only one thing. */
export function standardize(written: JsonObject): JsonObject {
  const schema: JsonObject = new Map();
  for (const [keyword, value] of written) {
    const name = standardName(keyword, value);
    if (name !== keyword && (written.get(name) ?? null) !== null) continue;
    if (value !== null || TAKES_NULL.includes(name)) schema.set(name, value);
  }
  standardizeTypes(schema);
  standardizeRequired(schema);
  standardizeBounds(schema);
  liftNullable(schema);
  standardizeOlderDrafts(schema);
  return schema;
}
