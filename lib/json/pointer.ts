import { isObject, type Json } from "./value";

/** RFC 6901. */
export const toPointer = (path: readonly (string | number)[]): string =>
  path.map((key) => `/${String(key).replaceAll("~", "~0").replaceAll("/", "~1")}`).join("");

export const toPath = (pointer: string): string[] =>
  pointer
    .split("/")
    .slice(1)
    .map((key) => key.replaceAll("~1", "/").replaceAll("~0", "~"));

export function valueAt(root: Json | undefined, path: readonly (string | number)[]): Json | undefined {
  let value = root;
  for (const key of path) {
    if (isObject(value)) value = value.get(String(key));
    else if (Array.isArray(value)) value = value[Number(key)];
    else return undefined;
  }
  return value;
}
