// What a JSON Schema says about how to show a value. It judges nothing: only the server's check does.
import { parseStored } from "@/lib/base/json/parse";
import { isNumber, isObject, isSame, type Json, type JsonObject } from "@/lib/base/json/value";
import { readSchema, referredTo } from "@/lib/base/json-schema/read-schema";

export const VALUE_TYPES = ["string", "number", "boolean", "object", "array", "null"] as const;
export type ValueType = (typeof VALUE_TYPES)[number];

/** One form that a value may take. */
export interface Shape {
  type: ValueType | "choice";
  /** With references, `allOf` and the chosen branch folded in. */
  keywords: JsonObject;
  /** The whole schema, which references point into. */
  root: Json;
}

/** References can loop, and unions multiply. Past these, the rest of a schema is treated as saying nothing. */
const [MAX_STEPS, MAX_SHAPES] = [1000, 300];
const FOLDED = ["$ref", "allOf", "anyOf", "oneOf"];
const IMPLIED: [string, ValueType][] = [
  ["properties", "object"],
  ["items", "array"],
  ["prefixItems", "array"],
];

const listOf = (value: Json | undefined): Json[] => (Array.isArray(value) ? value : []);
const mapOf = (value: Json | undefined): JsonObject => (isObject(value) ? value : new Map());

export function typeOfValue(value: Json): ValueType {
  if (value === null) return "null";
  if (typeof value === "string") return "string";
  if (typeof value === "boolean") return "boolean";
  return isNumber(value) ? "number" : isObject(value) ? "object" : "array";
}

function merge(outer: JsonObject, inner: JsonObject): JsonObject {
  const merged = new Map([...outer, ...inner]);
  const description = outer.get("description");
  if (description) merged.set("description", description);
  if (outer.has("required"))
    merged.set(
      "required",
      [outer, inner].flatMap((one) => listOf(one.get("required"))),
    );
  if (outer.has("properties") && inner.has("properties")) {
    const properties = new Map(mapOf(outer.get("properties")));
    for (const [key, schema] of mapOf(inner.get("properties"))) {
      const other = properties.get(key);
      properties.set(key, other ? new Map([["allOf", [other, schema]]]) : schema);
    }
    merged.set("properties", properties);
  }
  return merged;
}

function branchesOf(start: Json | undefined, root: Json): JsonObject[] {
  let steps = MAX_STEPS;
  function expand(schema: Json | undefined, within: Json[]): JsonObject[] {
    if (!isObject(schema) || within.includes(schema) || --steps < 0) return [new Map()];
    let branches: JsonObject[] = [new Map([...schema].filter(([keyword]) => !FOLDED.includes(keyword)))];
    const parts = [referredTo(schema, mapOf(root)), ...listOf(schema.get("allOf"))].map((part) => [part]);
    for (const union of [...parts, listOf(schema.get("anyOf")), listOf(schema.get("oneOf"))]) {
      if (union[0] === undefined || steps < 0) continue;
      const options = union.flatMap((option) => expand(option, [...within, schema]));
      if (branches.length * options.length > MAX_SHAPES) continue;
      steps -= (branches.length - 1) * options.length;
      branches = branches.flatMap((branch) => options.map((option) => merge(branch, option)));
    }
    return branches;
  }
  return expand(start, []);
}

function typesOf(keywords: JsonObject): readonly Shape["type"][] {
  if (keywords.has("const") || listOf(keywords.get("enum")).length) return ["choice"];
  const named = [keywords.get("type")].flat().map((type) => (type === "integer" ? "number" : type));
  const types = named.flatMap((name) => VALUE_TYPES.filter((type) => type === name));
  const implied = IMPLIED.find(([keyword]) => keywords.has(keyword))?.[1];
  if (types.length) return [...new Set(types)];
  return implied ? [implied] : VALUE_TYPES;
}

export function choicesOf({ keywords }: Shape): Json[] {
  const only = keywords.get("const");
  return only === undefined ? listOf(keywords.get("enum")) : [only];
}

/** Never empty. Where the schema says nothing, there is a shape for every type. */
function shapesOf(schema: Json | undefined, root: Json): Shape[] {
  const shapes = branchesOf(schema, root).flatMap((keywords) =>
    typesOf(keywords).map((type) => ({ type, keywords, root })),
  );
  const choices = shapes.filter((shape) => shape.type === "choice");
  const [first] = choices;
  if (!first || choices.length === 1) return shapes;
  // A union of constants is one list to choose from.
  const keywords = new Map(mapOf(schema)).set("enum", choices.flatMap(choicesOf));
  return [{ ...first, keywords }, ...shapes.filter((shape) => shape.type !== "choice")];
}

/** It is read as the server reads it, so every dialect gets the same form. */
export function shapesOfSchema(text: string): Shape[] {
  const { schema } = readSchema(parseStored(text));
  return shapesOf(schema, schema);
}

export const propertiesOf = (shape: Shape): JsonObject => mapOf(shape.keywords.get("properties"));

export const requiredOf = (shape: Shape): string[] => [
  ...new Set(listOf(shape.keywords.get("required")).filter((key) => typeof key === "string")),
];

export const takesOtherFields = ({ keywords }: Shape): boolean =>
  keywords.has("patternProperties") ||
  (keywords.get("additionalProperties") ?? keywords.get("unevaluatedProperties")) !== false;

/** A pattern may cover any name, as far as the browser can tell. */
export const isUnlisted = (shape: Shape, key: string): boolean =>
  shape.type === "object" &&
  shape.keywords.has("properties") &&
  !propertiesOf(shape).has(key) &&
  !requiredOf(shape).includes(key) &&
  !["patternProperties", "additionalProperties", "unevaluatedProperties"].some((keyword) =>
    shape.keywords.get(keyword),
  );

export function memberShapes(shape: Shape, key: string): Shape[] {
  const { keywords, root } = shape;
  if (shape.type === "array")
    return shapesOf(listOf(keywords.get("prefixItems"))[Number(key)] ?? keywords.get("items"), root);
  // An agent's pattern is never run in the browser, so it is not known which fields it covers.
  const others = keywords.has("patternProperties") ? undefined : keywords.get("additionalProperties");
  return shapesOf(propertiesOf(shape).get(key) ?? others, root);
}

/** How well an object suits one branch of a union. A constant that names the branch counts most. */
export function fitOf(shape: Shape, fields: JsonObject): number {
  let fit = -requiredOf(shape).filter((key) => !fields.has(key)).length;
  for (const [key, schema] of propertiesOf(shape)) {
    if (!fields.has(key)) continue;
    const choices = shapesOf(schema, shape.root).flatMap(choicesOf);
    fit += choices.length === 0 || choices.some((choice) => isSame(choice, fields.get(key))) ? 2 : -100;
  }
  return fit;
}

export function wordOf({ keywords }: Shape, keyword: string): string {
  const value = keywords.get(keyword);
  return typeof value === "string" ? value : isNumber(value) ? value.digits : "";
}
