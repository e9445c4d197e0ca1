import { isDeepStrictEqual } from "node:util";
import { isRecord } from "../json.js";

// A JSON Schema that was generated from a validator can say things that are untrue of it. These are left out.

/** Keywords whose members are named by the schema's author, and keywords that hold data. */
const BY_NAME = new Set(["properties", "patternProperties", "$defs", "definitions", "dependentSchemas"]);
const DATA = new Set(["const", "default", "enum", "examples"]);

type IsUntrue = (keyword: string, value: unknown, path: string[]) => boolean;

export function without(schema: unknown, isUntrue: IsUntrue, path: string[] = [], isByName = false): unknown {
  if (Array.isArray(schema)) return schema.map((part, index) => without(part, isUntrue, [...path, String(index)]));
  if (!isRecord(schema)) return schema;
  const members = Object.entries(schema).flatMap(([key, value]) => {
    const at = [...path, key];
    if (isByName) return [[key, without(value, isUntrue, at)]];
    if (isUntrue(key, value, at)) return [];
    return [[key, DATA.has(key) ? value : without(value, isUntrue, at, BY_NAME.has(key))]];
  });
  return Object.fromEntries(members);
}

/** The sources of a Zod schema's regular expressions whose flags JSON Schema cannot express. */
function flaggedPatterns(validator: unknown): Set<string> {
  const sources = new Set<string>();
  // A set's loop also visits what is added to it on the way.
  const parts = new Set([validator]);
  for (const part of parts) {
    if (part instanceof RegExp && /[ims]/.test(part.flags)) sources.add(part.source);
    if (typeof part !== "object" || part === null) continue;
    const { _zod, _def } = part as { _zod?: { def: object }; _def?: object };
    for (const [key, item] of Object.entries(_zod?.def ?? _def ?? part)) {
      // Zod 3 keeps an object's fields behind a function, and both versions do so for a lazy schema.
      parts.add(typeof item === "function" && (key === "shape" || key === "getter") ? item() : item);
    }
  }
  return sources;
}

/**
 * Generates the schema now and for each call. A default that differs between the two is computed, such as a new id or
 * the time, so the tool would not get the value that the operator is shown.
 */
export function trueSchemaOf(validator: unknown, generate: () => object | PromiseLike<object>) {
  const first = (async () => generate())();
  // A schema that cannot be generated fails the call that needs it.
  first.catch(() => {});
  return async (): Promise<object> => {
    const [earlier, flagged] = [await first, flaggedPatterns(validator)];
    const earlierAt = (path: string[]) => path.reduce<unknown>((part, key) => Object(part)[key], earlier);
    return without(await generate(), (keyword, value, path) => {
      if (keyword === "pattern") return flagged.has(String(value));
      return keyword === "default" && !isDeepStrictEqual(value, earlierAt(path));
    }) as object;
  };
}
