import { isRecord } from "../../json.js";

/** Text that a header cannot carry as it is goes in Base64, as does text that looks as if it had. */
function encode(text: string): string {
  const isPlain = /^[!-~]([\t -~]*[!-~])?$/.test(text) && !/^=\?base64\?.*\?=$/.test(text);
  return isPlain ? text : `=?base64?${Buffer.from(text).toString("base64")}?=`;
}

/**
 * Under the 2026 protocol, an argument that its schema marks with `x-mcp-header` is repeated in a header, and the server
 * refuses a call where the two differ. The official client keeps its own code for this private.
 */
export function paramHeaders(schema: unknown, value: unknown): [string, string][] {
  if (!isRecord(schema)) return [];
  const { "x-mcp-header": name, properties } = schema;
  if (typeof name === "string" && /^[\w!#$%&'*+.^`|~-]+$/.test(name))
    return ["string", "number", "boolean"].includes(typeof value) ? [[`Mcp-Param-${name}`, encode(String(value))]] : [];
  if (!isRecord(properties) || !isRecord(value)) return [];
  return Object.entries(properties).flatMap(([key, inner]) => paramHeaders(inner, value[key]));
}
