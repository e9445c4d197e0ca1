import type { Ajv, FuncKeywordDefinition } from "ajv";
import { Ajv2020 } from "ajv/dist/2020.js";
import { RE2JS } from "re2js";
import { toPath, valueAt } from "@/lib/base/json/pointer";
import { canonicalJson } from "@/lib/base/json/stringify";
import type { Json } from "@/lib/base/json/value";
import { fitsFormat } from "./formats";

/** The `this` of a validator. */
export interface Run {
  /** The value that is being checked, with every digit. */
  exact: Json;
  ignoresFormats: boolean;
  /** The last format that some text did not fit. */
  missedFormat?: string;
}

// The time limit cannot stop the engine while it compiles a pattern or a function, so their sizes are bounded.
const MAX_BACKTRACKING_PATTERN = 1000;
const MAX_SOURCE_CHARACTERS = 4_000_000;

function boundSource(source: string): string {
  if (source.length > MAX_SOURCE_CHARACTERS) throw new Error("It has too many fields, or they are too deep");
  return source;
}

/** RE2 has no look-arounds or back-references. Those patterns go to JavaScript's engine, under the time limit. */
export function compilePattern(pattern: string): { test(text: string): boolean } {
  try {
    const linear = RE2JS.compile(RE2JS.translateRegExp(pattern));
    // Ajv tells patterns apart by their text.
    return Object.assign({ test: (text: string) => linear.test(text) }, { toString: () => `re2:${pattern}` });
  } catch {
    if (pattern.length > MAX_BACKTRACKING_PATTERN)
      throw new Error(`A pattern that needs backtracking may have ${MAX_BACKTRACKING_PATTERN} characters`);
    return new RegExp(pattern, /\\[pP]\{|\\u\{/.test(pattern) ? "u" : "");
  }
}

/** Ajv's own compares every pair, and takes two long ids that round alike for the same. */
const uniqueItems: FuncKeywordDefinition = {
  keyword: "uniqueItems",
  type: "array",
  errors: false,
  validate(this: Run, wanted: boolean, _items: unknown, _schema: unknown, place?: { instancePath: string }) {
    const items = valueAt(this.exact, toPath(place?.instancePath ?? ""));
    return !wanted || !Array.isArray(items) || new Set(items.map(canonicalJson)).size === items.length;
  },
};

/** Ajv's own finds that 19.99 is no multiple of 0.01. */
const multipleOf: FuncKeywordDefinition = {
  keyword: "multipleOf",
  type: "number",
  errors: false,
  validate(step: number, value: number) {
    if (Number.isInteger(step)) return value % step === 0;
    const times = value / step;
    return Math.abs(times - Math.round(times)) <= Math.abs(times) * 4 * Number.EPSILON;
  },
};

const format: FuncKeywordDefinition = {
  keyword: "format",
  type: "string",
  errors: false,
  validate(this: Run, name: unknown, text: string) {
    if (this.ignoresFormats || fitsFormat(name, text)) return true;
    this.missedFormat = String(name);
    return false;
  },
};

/** For a schema that `readSchema` gave. Each gets an instance of its own, so that none can affect another. */
export function createCompiler(): Ajv {
  const ajv = new Ajv2020({
    strict: false,
    logger: false,
    allErrors: true,
    verbose: true,
    ownProperties: true,
    meta: false,
    validateSchema: false,
    inlineRefs: false,
    passContext: true,
    code: {
      optimize: false,
      process: boundSource,
      regExp: Object.assign((pattern: string) => compilePattern(pattern), { code: "re2js" }),
    },
  });
  for (const own of [uniqueItems, multipleOf, format]) ajv.removeKeyword(String(own.keyword)).addKeyword(own);
  return ajv;
}
