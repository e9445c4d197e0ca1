import { isDeepStrictEqual } from "node:util";
import { isRecord, RawJson, stringifyExact } from "./json.js";

// A call's arguments on their way to the operator and back. The tool gets nothing that the operator could not see.

const MAX_DEPTH = 200;
const TIMESTAMP = /^(\d{4}-\d\d-\d\d)T\d\d:\d\d(:\d\d(\.\d{1,3}0*)?)?(Z|[+-]\d\d:\d\d)$/;

/** Says whether a `Date` can hold the text. It would read February 30 as a day in March, and drop microseconds. */
function isExactTime(text: string): boolean {
  const day = TIMESTAMP.exec(text)?.[1];
  return day !== undefined && !Number.isNaN(Date.parse(text)) && new Date(day).toISOString().startsWith(day);
}

/** A URL's parser adds the slash after a bare host, which changes nothing. */
const isExactUrl = (text: string) => URL.canParse(text) && [text, `${text}/`].includes(new URL(text).href);

/**
 * A copy that later changes to the caller's object do not reach.
 * Throws a `TypeError` for a value whose JSON does not say all that there is to it.
 */
export function copyArguments<Value>(args: Value): Value {
  function copy(value: unknown, path: string, depth: number): unknown {
    const refuse = (what: string, at = path) => new TypeError(`JSON cannot hold ${what}, at ${at || "the top"}.`);
    if (depth > MAX_DEPTH) throw refuse("a circular or very deep value");
    if (typeof value === "function" || typeof value === "symbol") throw refuse(`a ${typeof value}`);
    // JSON has no negative zero.
    if (value === 0) return 0;
    if (typeof value !== "object" || value === null || value instanceof RawJson) return value;

    const prototype: object | null = Object.getPrototypeOf(value);
    if (prototype === Buffer.prototype) return Buffer.from(value as Buffer);
    if (prototype === URL.prototype) return new URL((value as URL).href);
    if (prototype === Date.prototype) {
      if (Number.isNaN(Number(value))) throw refuse("an invalid Date");
      return new Date(value as Date);
    }
    const isArray = Array.isArray(value);
    // By name, since a test runner's sandbox has an Object and an Array of its own.
    const kind = prototype ? Object.getOwnPropertyDescriptor(prototype, "constructor")?.value?.name : "Object";
    if (kind !== (isArray ? "Array" : "Object")) throw refuse(`an instance of ${kind || "a class"}`);

    const keys = Reflect.ownKeys(value).filter((key) => !(isArray && key === "length"));
    if (isArray && keys.length < value.length) throw refuse("a gap in an array");
    const members = keys.map((key, index) => {
      const at = `${path}/${String(key)}`;
      const member = Object.getOwnPropertyDescriptor(value, key);
      if (typeof key === "symbol") throw refuse("a symbol key", at);
      if (!member?.enumerable) throw refuse("a property that is not enumerable", at);
      if (!("value" in member)) throw refuse("a getter", at);
      if (isArray && key !== String(index)) throw refuse("a named property of an array", at);
      if (isArray && member.value === undefined) throw refuse("undefined in an array", at);
      return [key, copy(member.value, at, depth + 1)] as const;
    });
    if (isArray) return members.map(([, item]) => item);
    return Object.fromEntries(members.filter(([, item]) => item !== undefined));
  }
  return copy(args, "", 0) as Value;
}

/** An edit that the caller's type cannot hold exactly. */
export class InexactEdit extends Error {}

/**
 * The decided values, in the types of the proposed ones, so a Date stays a Date and 5n stays 5n.
 * Every value is built from what was decided, and throws `InexactEdit` unless it still says the same.
 */
export function inProposedTypes(decided: unknown, proposed: unknown, path = ""): unknown {
  if (proposed === undefined || proposed instanceof RawJson || decided === null) return decided;
  const isUnchanged = () => stringifyExact(decided) === stringifyExact(proposed);
  const inexact = (type: string) => new InexactEdit(`A ${type} cannot hold the edited value at ${path} exactly.`);

  if (typeof proposed === "bigint" && Number.isSafeInteger(decided)) return BigInt(decided as number);
  // A large whole number is read back as a bigint.
  if (typeof proposed === "number") return isUnchanged() ? proposed : decided;
  if (proposed instanceof Date && typeof decided === "string") {
    if (isUnchanged() || isExactTime(decided)) return new Date(decided);
    throw inexact("Date");
  }
  if (proposed instanceof URL && typeof decided === "string") {
    if (isExactUrl(decided)) return new URL(decided);
    throw inexact("URL");
  }
  if (Buffer.isBuffer(proposed) && isRecord(decided)) {
    const bytes = Buffer.from(Array.isArray(decided.data) ? decided.data.filter(Number.isInteger) : []);
    if (isDeepStrictEqual(bytes.toJSON(), decided)) return bytes;
    throw inexact("Buffer");
  }
  if (Array.isArray(decided) && Array.isArray(proposed)) {
    return decided.map((item, index) => inProposedTypes(item, proposed[index], `${path}/${index}`));
  }
  if (!isRecord(decided) || !isRecord(proposed)) return decided;
  const own = new Map(Object.entries(proposed));
  return Object.fromEntries(
    Object.entries(decided).map(([key, item]) => [key, inProposedTypes(item, own.get(key), `${path}/${key}`)]),
  );
}
