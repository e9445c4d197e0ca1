import { parseStored } from "@/lib/base/json/parse";
import { toPath, valueAt } from "@/lib/base/json/pointer";
import { isObject, type Json, type JsonObject, membersOf } from "@/lib/base/json/value";
import { readSchema } from "@/lib/base/json-schema/read-schema";

/** What the schemas say about one place in a value. A branch that may not apply still counts. */
export interface Guide {
  /** True for a secret, false for a value that is expressly none, and undefined where no schema says. */
  mark: boolean | undefined;
  /** Whether a registered schema marks it as a secret. */
  isRegistered: boolean;
  /** For a field's name or an item's index. */
  member(key: string | number): Guide | undefined;
}

interface Subschema {
  node: Json | undefined;
  root: Json;
}

const IN_PLACE = ["then", "else"];
const COMBINATORS = ["allOf", "anyOf", "oneOf", "dependentSchemas"];
/** Bounds the work on a schema that is built to branch without end. */
const MAX_STEPS = 2_000_000;

export function markOf(schema: JsonObject): boolean | undefined {
  const said = schema.get("x-secret");
  if (typeof said === "boolean") return said;
  return schema.get("writeOnly") === true || schema.get("format") === "password" || undefined;
}

const hasMark = (value: Json): boolean =>
  (isObject(value) && markOf(value) !== undefined) || membersOf(value).some(([, item]) => hasMark(item));

/** A schema as it was written and in plain form, since a mark counts even in a part that cannot be read. */
function readings(text: string): Json[] {
  const written = parseStored(text);
  try {
    return [written, readSchema(written).schema];
  } catch {
    return [written];
  }
}

/** Those of the stored schemas that may mark something. The others need no parsing. */
export const parseMarked = (schemas: string[]): Json[] =>
  schemas.filter((text) => /"(?:writeOnly|x-secret|password)"/.test(text)).flatMap(readings);

function resolve(reference: Json | undefined, root: Json): Json | undefined {
  if (typeof reference !== "string" || !/^#(?:\/|$)/.test(reference)) return undefined;
  try {
    return valueAt(root, toPath(decodeURIComponent(reference.slice(1))));
  } catch {
    return undefined;
  }
}

function describing(schema: JsonObject, key: string | number): Json | undefined {
  if (typeof key === "string") return valueAt(schema, ["properties", key]) ?? schema.get("additionalProperties");
  const items = schema.get("items");
  if (Array.isArray(items)) return items[key] ?? schema.get("additionalItems");
  return valueAt(schema, ["prefixItems", key]) ?? items;
}

/** Undefined when no schema marks anything. */
export function guideOf(schemas: Json[], registered: Json[] = []): Guide | undefined {
  let steps = 0;

  function expand(start: Subschema[]): Guide | undefined {
    const applying = new Map<JsonObject, Json>();
    const queue = [...start];
    for (const { node, root } of queue) {
      if (++steps > MAX_STEPS || !isObject(node) || applying.has(node)) continue;
      applying.set(node, root);
      queue.push({ node: resolve(node.get("$ref"), root), root });
      for (const keyword of IN_PLACE) if (node.has(keyword)) queue.push({ node: node.get(keyword), root });
      for (const keyword of COMBINATORS) {
        for (const [, branch] of membersOf(node.get(keyword) ?? null)) queue.push({ node: branch, root });
      }
    }
    if (applying.size === 0) return undefined;

    let last: { found: Subschema[]; guide: Guide | undefined } | undefined;
    const byName = new Map<string, Guide | undefined>();
    const marks = [...applying.keys()].map(markOf);
    return {
      mark: marks.includes(true) || marks.find((mark) => mark === false),
      isRegistered: [...applying.values()].some((root, index) => marks[index] && registered.includes(root)),
      member(key) {
        if (typeof key === "string" && byName.has(key)) return byName.get(key);
        if (steps > MAX_STEPS) return undefined;
        steps += applying.size - 1;
        const found = Array.from(applying, ([node, root]) => ({ node: describing(node, key), root }));
        // The items of a list mostly share one schema.
        if (!last?.found.every(({ node }, i) => node === found[i]?.node)) last = { found, guide: expand(found) };
        if (typeof key === "string") byName.set(key, last.guide);
        return last.guide;
      },
    };
  }

  const guide = expand([...registered, ...schemas].filter(hasMark).map((root) => ({ node: root, root })));
  // A mark on the whole would hide the entire call.
  return guide && { ...guide, mark: undefined };
}
