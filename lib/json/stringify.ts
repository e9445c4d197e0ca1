import { isNumber, isObject, type Json } from "./value";

// biome-ignore lint/suspicious/noControlCharactersInRegex: these are what JSON escapes
const NEEDS_ESCAPE = /["\\\u0000-\u001f\ud800-\udfff]/;

const quote = (text: string): string => (NEEDS_ESCAPE.test(text) ? JSON.stringify(text) : `"${text}"`);

/** Compact text with every digit and the order of keys kept. NUL and half emoji are escaped, so it can be stored. */
export function stringifyJson(value: Json): string {
  if (typeof value === "string") return quote(value);
  if (isObject(value)) {
    const members: string[] = [];
    for (const [key, item] of value) members.push(`${quote(key)}:${stringifyJson(item)}`);
    return `{${members.join(",")}}`;
  }
  if (Array.isArray(value)) return `[${value.map(stringifyJson).join(",")}]`;
  return isNumber(value) ? value.digits : String(value);
}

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
export function canonicalJson(value: Json): string {
  if (Array.isArray(value)) return `[${value.map(canonicalJson).join(",")}]`;
  if (!isObject(value)) return stringifyJson(value);
  const members = Array.from(value, ([key, item]) => `${JSON.stringify(key)}:${canonicalJson(item)}`);
  return `{${members.sort().join(",")}}`;
}
