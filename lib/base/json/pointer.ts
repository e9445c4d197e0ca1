import { isObject, type Json } from "./value";

const escaped = (key: string) => (/[~/]/.test(key) ? key.replaceAll("~", "~0").replaceAll("/", "~1") : key);

/** RFC 6901. */
export const toPointer = (path: readonly (string | number)[]): string =>
  path.reduce<string>((pointer, key) => `${pointer}/${escaped(String(key))}`, "");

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
