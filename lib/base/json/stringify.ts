import { isNumber, isObject, type Json } from "./value";

// biome-ignore lint/suspicious/noControlCharactersInRegex: these are what JSON escapes
const NEEDS_ESCAPE = /["\\\u0000-\u001f\ud800-\udfff]/;

const quote = (text: string): string => (NEEDS_ESCAPE.test(text) ? JSON.stringify(text) : `"${text}"`);

/** Leaves a member out of canonical text. */
type Omits = (key: string, value: Json) => boolean;

/** With `canonical`, the members that it does not omit are sorted. */
function write(value: Json, canonical?: Omits): string {
  if (typeof value === "string") return quote(value);
  if (Array.isArray(value)) return `[${joined(value.map((item) => write(item, canonical)))}]`;
  if (!isObject(value)) return isNumber(value) ? value.digits : String(value);
  if (value.size === 0) return "{}";
  const members: string[] = [];
  value.forEach((item, key) => {
    if (!canonical?.(key, item)) members.push(`${quote(key)}:${write(item, canonical)}`);
  });
  return `{${joined(canonical && members.length > 1 ? members.sort() : members)}}`;
}

const joined = (parts: string[]): string => (parts.length === 1 ? (parts[0] ?? "") : parts.join(","));

/** Compact text with every digit and the order of keys kept. NUL and half emoji are escaped, so it can be stored. */
export const stringifyJson = (value: Json): string => write(value);

/** The same, indented for a person. */
export function formatJson(value: Json, indent = ""): string {
  const inner = `${indent}  `;
  const block = (open: string, lines: string[], close: string) =>
    lines.length ? `${open}\n${inner}${lines.join(`,\n${inner}`)}\n${indent}${close}` : open + close;
  if (isObject(value)) {
    const lines = Array.from(value, ([key, item]) => `${JSON.stringify(key)}: ${formatJson(item, inner)}`);
    return block("{", lines, "}");
  }
  if (!Array.isArray(value)) return stringifyJson(value);
  const lines = value.map((item) => formatJson(item, inner));
  return block("[", lines, "]");
}

/** The same text for values that differ only in the order of their keys. For comparing, never for running. */
export const canonicalJson = (value: Json): string => write(value, () => false);

/** Canonical text without some members, at any depth. */
export const canonicalJsonWithout = (value: Json, omits: Omits): string => write(value, omits);
