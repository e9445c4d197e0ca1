import type { Kind } from "@/db/types";
import { valueAt } from "@/lib/base/json/pointer";
import { isObject, isSame, type JsonObject } from "@/lib/base/json/value";
import { Findings } from "@/lib/payloads/fields/findings";
import { isBlank } from "@/lib/payloads/fields/read-fields";
import { kinds } from "@/lib/payloads/kinds";
import { draftingOf } from "./kinds";

/** Objects on the way are copied, since `raw` shares them. */
function remove(object: JsonObject, [name = "", ...rest]: string[]): JsonObject {
  const copy = new Map(object);
  const inner = object.get(name);
  if (rest.length === 0) copy.delete(name);
  else if (isObject(inner)) copy.set(name, remove(inner, rest));
  return copy;
}

export const without = (payload: JsonObject, paths: string[]): JsonObject =>
  paths.reduce((rest, path) => remove(rest, path.split(".")), payload);

/** The places that a draft may fill: those that are empty, and those whose words code would write again unaided. */
export function openPlaces(kind: Kind, payload: JsonObject): string[] {
  const paths = Object.keys(draftingOf(kind).places);
  const [rebuilt] = kinds[kind].read(without(payload, paths), new Findings(), true);
  return paths.filter((path) => {
    const [held, built] = [payload, rebuilt].map((root) => valueAt(root, path.split(".")));
    return isBlank(held) || (Array.isArray(held) && held.length === 0) || isSame(held, built);
  });
}
