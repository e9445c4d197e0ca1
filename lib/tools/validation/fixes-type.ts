import type { JsonText } from "@/db/types";
import { isObject, type Json, type JsonObject } from "@/lib/base/json/value";
import { listOf } from "@/lib/base/json-schema/dialects";
import { referredTo } from "@/lib/base/json-schema/read-schema";
import { loadSchema } from "./load-schema";

/** Stands for each item of a list, or each member of an object. */
export const ANY_MEMBER = Symbol("any member");
export type Step = string | typeof ANY_MEMBER;

/** The types that have a size. */
const SIZED = ["string", "array", "object"];
/** References can multiply without end. What lies beyond this many parts fixes nothing. */
const MAX_PARTS = 1000;

const typeNameOf = (value: Json) => (Array.isArray(value) ? "array" : isObject(value) ? "object" : typeof value);
const valuesIn = (object: Json | undefined) => (isObject(object) ? [...object.values()] : []);

function ownTypes(part: JsonObject): string[] {
  const values = part.has("const") ? [part.get("const") ?? null] : part.get("enum");
  const named = Array.isArray(values) ? values.map(typeNameOf) : listOf(part.get("type") ?? SIZED);
  return SIZED.filter((type) => named.includes(type));
}

/** The parts of which one describes this member. */
function describing(part: JsonObject, step: Step): Json[] {
  const types = ownTypes(part);
  const properties = part.get("properties");
  const others = [...valuesIn(part.get("patternProperties")), part.get("additionalProperties") ?? true];
  if (step !== ANY_MEMBER) {
    const listed = isObject(properties) ? properties.get(step) : undefined;
    if (!types.includes("object")) return [];
    return listed === undefined ? others : [listed];
  }
  return [
    ...(types.includes("array") ? [...listOf(part.get("prefixItems")), part.get("items") ?? true] : []),
    ...(types.includes("object") ? [...valuesIn(properties), ...others] : []),
  ];
}

/** Whether arguments that fit the schema can have only one of text, a list and an object at this place. */
export function fixesType(text: JsonText, path: Step[]): boolean {
  const { schema } = loadSchema(text);
  let parts = 0;
  const inAny = (choices: Json[], rest: Step[]) => [...new Set(choices.flatMap((each) => typesAt(each, rest)))];

  function typesAt(part: Json | undefined, steps: Step[]): string[] {
    if (part === false) return [];
    if (!isObject(part) || ++parts > MAX_PARTS) return SIZED;
    const [step, ...rest] = steps;
    const limits = [
      step === undefined ? ownTypes(part) : inAny(describing(part, step), rest),
      ...[referredTo(part, schema), ...listOf(part.get("allOf"))].map((each) => typesAt(each, steps)),
      ...["anyOf", "oneOf"].map((keyword) => inAny(listOf(part.get(keyword) ?? true), steps)),
    ];
    return SIZED.filter((type) => limits.every((types) => types.includes(type)));
  }
  return typesAt(schema, path).length <= 1;
}
