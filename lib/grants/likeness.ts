import { digest } from "@/lib/base/digest";
import { toPath } from "@/lib/base/json/pointer";
import { canonicalJson } from "@/lib/base/json/stringify";
import { isObject, type Json, type JsonObject } from "@/lib/base/json/value";

/** A field is left out, so it may be absent too. An item keeps its place, so no other can slide into it. */
function without(value: Json, [key = "", ...rest]: string[]): Json {
  if (Array.isArray(value)) {
    return value.map((item, index) => (String(index) !== key ? item : rest.length ? without(item, rest) : null));
  }
  const member = isObject(value) ? value.get(key) : undefined;
  if (!isObject(value) || member === undefined) return value;
  const copy = new Map(value);
  if (rest.length) return copy.set(key, without(member, rest));
  copy.delete(key);
  return copy;
}

/** The same for two calls that differ only at these pointers and in the order of their keys. Every digit counts. */
export const likenessOf = (args: JsonObject, vary: string[]): string =>
  digest(canonicalJson(vary.map(toPath).reduce<Json>(without, args)));
