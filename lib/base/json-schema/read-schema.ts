import type { Issue } from "@/db/types";
import { toPointer } from "@/lib/base/json/pointer";
import { isNumber, isObject, type Json, type JsonObject } from "@/lib/base/json/value";
import { asNumber, listOf, standardize } from "./dialects";
import { referencesIn } from "./references";

export interface SchemaReading {
  /** Draft 2020-12, with only the keywords below. Every `$ref` is `#/$defs/` and a number. */
  schema: JsonObject;
  /** The parts that could not be read, and are left out of `schema`. */
  faults: Issue[];
}

type ReadPart = (part: Json, at: string) => Json;
interface Form {
  expected: string;
  /** Undefined for a value that does not have this form. */
  read(value: Json, at: string, readPart: ReadPart): Json | undefined;
}

const DEFINITIONS = "#/$defs/";
const TYPES: Json[] = ["string", "number", "integer", "boolean", "object", "array", "null"];
/** These describe and never refuse, so one that is malformed does no harm. */
const ANNOTATIONS = ["default", "title", "description", "format", "contentMediaType", "writeOnly", "x-secret"];
/** These can refuse null whatever `type` says. */
const BEYOND_TYPE = ["$ref", "allOf", "anyOf", "oneOf", "not", "if", "const"];

const form = (expected: string, fits: (value: Json) => boolean, convert = (value: Json) => value): Form => ({
  expected,
  read: (value) => (fits(convert(value)) ? convert(value) : undefined),
});
const numberThat = (expected: string, fits: (value: number) => boolean) =>
  form(expected, (value) => isNumber(value) && Number.isFinite(+value.digits) && fits(+value.digits), asNumber);
const isNames = (value: Json) => Array.isArray(value) && value.every((name) => typeof name === "string");

const part: Form = { expected: "a schema", read: (value, at, readPart) => readPart(value, at) };
const parts: Form = {
  expected: "a list of schemas",
  read: (value, at, readPart) =>
    Array.isArray(value) && value.length ? value.map((item, index) => readPart(item, `${at}/${index}`)) : undefined,
};
const partsByName: Form = {
  expected: "an object of schemas",
  read(value, at, readPart) {
    // PHP writes an empty object as an empty list.
    if (Array.isArray(value) && !value.length) return new Map();
    if (!isObject(value)) return undefined;
    return new Map(Array.from(value, ([name, item]) => [name, readPart(item, at + toPointer([name]))]));
  },
};

const FORMS: [Form, string][] = [
  [part, "items contains additionalProperties unevaluatedProperties unevaluatedItems propertyNames not if then else"],
  [parts, "allOf anyOf oneOf prefixItems"],
  [partsByName, "properties patternProperties dependentSchemas"],
  [numberThat("a number", () => true), "minimum maximum exclusiveMinimum exclusiveMaximum"],
  [numberThat("a number above zero", (step) => step > 0), "multipleOf"],
  [
    numberThat("a count", (count) => Number.isInteger(count) && count >= 0),
    "minLength maxLength minItems maxItems minContains maxContains minProperties maxProperties",
  ],
  [form("true or false", (value) => typeof value === "boolean"), "uniqueItems nullable"],
  [form("text", (value) => typeof value === "string"), "pattern $ref"],
  [form("a list of names", isNames), "required"],
  [form("lists of names", (value) => isObject(value) && [...value.values()].every(isNames)), "dependentRequired"],
  [form("a list of values", (value) => Array.isArray(value) && value.length > 0), "enum"],
  [form("a value", () => true), "const"],
  [form("a JSON type", (value) => listOf(value).length > 0 && listOf(value).every((t) => TYPES.includes(t))), "type"],
];
const KEYWORDS = new Map(FORMS.flatMap(([shape, names]) => names.split(" ").map((name) => [name, shape] as const)));

function allowNull(schema: JsonObject): JsonObject {
  const impliesType = !schema.has("type") && ["properties", "items"].some((keyword) => schema.has(keyword));
  if (impliesType || BEYOND_TYPE.some((keyword) => schema.has(keyword))) {
    const rules = new Map([...schema].filter(([keyword]) => !ANNOTATIONS.includes(keyword) || keyword === "format"));
    const annotations = [...schema].filter(([keyword]) => !rules.has(keyword));
    return new Map([...annotations, ["anyOf", [rules, new Map([["type", "null"]])]]]);
  }
  if (schema.has("type")) schema.set("type", [...new Set([...listOf(schema.get("type")), "null"])]);
  if (schema.has("enum")) schema.set("enum", [...new Set([...listOf(schema.get("enum")), null])]);
  return schema;
}

/** A format never refuses, so it cannot be what tells the branches of `oneOf` apart. */
function relaxChoiceOfFormats(schema: JsonObject): void {
  const branches = listOf(schema.get("oneOf"));
  if (schema.has("anyOf") || !branches.some((branch) => isObject(branch) && branch.has("format"))) return;
  schema.set("anyOf", branches).delete("oneOf");
}

/** Some things are valid JSON Schema, and plainly no description of a call's arguments. */
function faultOfWhole(written: Json, schema: JsonObject): Issue | undefined {
  if (schema.has("type") && !listOf(schema.get("type")).includes("object")) {
    return { pointer: "/type", detail: "Must be object, since the arguments are one" };
  }
  const isEmpty = [...schema.keys()].every((keyword) => ANNOTATIONS.includes(keyword));
  if (isEmpty && isObject(written) && [...written].some(([key, item]) => !/^(?:\$|x-)/.test(key) && isObject(item))) {
    return { pointer: "", detail: "Must list the arguments under `properties`" };
  }
  return undefined;
}

/** Reads a schema of any draft or dialect, as far as it is unambiguous. */
export function readSchema(written: Json): SchemaReading {
  const faults: Issue[] = [];
  const find = referencesIn(written);
  /** The parts that are referred to, by their pointers, each with its number in `$defs`. */
  const targets = new Map<string, { node: Json; number: number }>();
  const readBefore = new Map<JsonObject, JsonObject>();

  function refer(reference: string, from: JsonObject, at: string): string | undefined {
    const found = find(reference, from);
    if (!found) {
      faults.push({ pointer: at, detail: "Must name one part of this schema, since references are never fetched" });
      return undefined;
    }
    if (!targets.has(found.at)) targets.set(found.at, { node: found.node, number: targets.size });
    return `${DEFINITIONS}${targets.get(found.at)?.number}`;
  }

  function readPart(node: Json, at: string): JsonObject | boolean {
    if (typeof node === "boolean") return node;
    if (!isObject(node)) {
      faults.push({ pointer: at, detail: "Must be a JSON Schema object" });
      return new Map();
    }
    const read = readBefore.get(node) ?? readObject(node, at);
    readBefore.set(node, read);
    return read;
  }

  function readObject(node: JsonObject, at: string): JsonObject {
    const schema: JsonObject = new Map();
    for (const [keyword, value] of standardize(node)) {
      if (ANNOTATIONS.includes(keyword)) schema.set(keyword, value);
      const shape = KEYWORDS.get(keyword);
      if (!shape) continue;
      const pointer = `${at}/${keyword}`;
      let read = shape.read(value, pointer, readPart);
      if (read === undefined) faults.push({ pointer, detail: `Must be ${shape.expected}` });
      else if (keyword === "$ref") read = refer(String(read), node, pointer);
      if (read !== undefined) schema.set(keyword, read);
    }
    relaxChoiceOfFormats(schema);
    const nullable = schema.get("nullable") === true;
    schema.delete("nullable");
    return nullable ? allowNull(schema) : schema;
  }

  const top = readPart(written, "");
  const schema: JsonObject = isObject(top) ? new Map(top) : new Map([["allOf", [top]]]);
  const fault = faultOfWhole(written, schema);
  if (fault) faults.push(fault);
  const definitions: JsonObject = new Map();
  // Reading one target may add others, which this loop then reaches.
  for (const [at, { node, number }] of targets) definitions.set(String(number), readPart(node, at));
  if (definitions.size) schema.set("$defs", definitions);
  return { schema, faults };
}

/** The part that a `$ref` names, in a schema that `readSchema` gave. */
export function referredTo(part: JsonObject, schema: JsonObject): Json | undefined {
  const [reference, definitions] = [part.get("$ref"), schema.get("$defs")];
  return typeof reference === "string" && isObject(definitions)
    ? definitions.get(reference.slice(DEFINITIONS.length))
    : undefined;
}
