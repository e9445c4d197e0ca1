import { findNodeAtLocation, type Node, type ParseError, parseTree } from "jsonc-parser";

/** JSON text that is sent as it is, for a caller that has the text and must not let JavaScript read it. */
export class RawJson {
  constructor(readonly text: string) {}
}

/** A decimal with more digits than a JavaScript number holds. Using it as a number throws, where rounding would be silent. */
export class LongDecimal extends RawJson {
  override toString(): string {
    return this.text;
  }

  override valueOf(): never {
    throw new RangeError(`${this.text} cannot be held in a number. Use its text.`);
  }

  toJSON(): never {
    return this.valueOf();
  }
}

function write(value: unknown, path: string, depth: number, isBody: boolean): string | undefined {
  const refuse = (what: string) => new TypeError(`JSON cannot hold ${what}, at ${path || "the top"}.`);
  if (depth > 200) throw refuse("a circular or very deep value");
  if (value instanceof RawJson) return value.text;
  if (typeof value === "bigint") return String(value);
  if (typeof value === "number" && !Number.isFinite(value)) {
    if (isBody && !path.startsWith("/pending_action/arguments")) return String(value);
    throw refuse(String(value));
  }
  if (typeof value === "function" || typeof value === "symbol") throw refuse(`a ${typeof value}`);
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  if ("toJSON" in value && typeof value.toJSON === "function") return write(value.toJSON(), path, depth + 1, isBody);
  if (Array.isArray(value)) {
    return `[${Array.from(value, (item, index) => write(item, `${path}/${index}`, depth + 1, isBody) ?? "null").join(",")}]`;
  }
  // A Map or a Set would be shown to the operator as {}.
  const tag = Object.prototype.toString.call(value).slice(8, -1);
  if (tag !== "Object") throw refuse(`a ${tag}`);
  const members = Object.entries(value).flatMap(([key, item]) => {
    const text = write(item, `${path}/${key}`, depth + 1, isBody);
    return text === undefined ? [] : `${JSON.stringify(key)}:${text}`;
  });
  return `{${members.join(",")}}`;
}

/** Like `JSON.stringify`, but writes a bigint in full and throws on what it would drop or turn into null. */
export const stringifyExact = (value: unknown): string => write(value, "", 0, false) ?? "null";

/** The same for a request. Outside a call's arguments, the server takes NaN and Infinity and warns of them. */
export const stringifyBody = (value: unknown): string => write(value, "", 0, true) ?? "null";

/** A number's significant digits and their scale, so that 10.10 and 1.01e1 look the same. */
function significant(text: string): string {
  const [mantissa = "", exponent = "0"] = text.toLowerCase().replace(/^-/, "").split("e");
  const [whole = "", fraction = ""] = mantissa.split(".");
  const digits = (whole + fraction).replace(/^0+/, "");
  let end = digits.length;
  while (digits[end - 1] === "0") end--;
  return end === 0 ? "0" : `${digits.slice(0, end)}e${Number(exponent) + digits.length - fraction.length}`;
}

function readNumber(digits: string): number | bigint | LongDecimal {
  const value = Number(digits);
  if (/^-?\d+$/.test(digits)) return Number.isSafeInteger(value) ? value : BigInt(digits);
  return Number.isFinite(value) && significant(digits) === significant(String(value)) ? value : new LongDecimal(digits);
}

function treeOf(text: string): Node {
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { disallowComments: true });
  if (!tree || errors.length) throw new SyntaxError("Not valid JSON.");
  return tree;
}

/** Like `JSON.parse`, but a number that would be rounded comes as a bigint or a `LongDecimal`. */
export function parseExact(text: string): unknown {
  const read = (node: Node | undefined): unknown => {
    const children = node?.children ?? [];
    if (node?.type === "array") return children.map(read);
    if (node?.type === "object") return Object.fromEntries(children.map((member) => (member.children ?? []).map(read)));
    return node?.type === "number" ? readNumber(text.slice(node.offset, node.offset + node.length)) : node?.value;
  };
  return read(treeOf(text));
}

/** The text of one value inside JSON text, with its digits and the order of its keys. */
export function textAt(text: string, path: (string | number)[]): string | undefined {
  const node = findNodeAtLocation(treeOf(text), path);
  return node && text.slice(node.offset, node.offset + node.length);
}

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value) && !(value instanceof RawJson);
