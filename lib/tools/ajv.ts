import { Ajv, type FuncKeywordDefinition, type Options } from "ajv";
import { Ajv2020 } from "ajv/dist/2020.js";
import { fastFormats, fullFormats } from "ajv-formats/dist/formats.js";
import { RE2JS } from "re2js";
import { toPath, valueAt } from "@/lib/json/pointer";
import { canonicalJson } from "@/lib/json/stringify";
import type { Json } from "@/lib/json/value";

export type Draft = "7" | "2020-12";

const FORMATS = ["date", "time", "date-time", "duration", "email", "hostname", "ipv4", "ipv6", "uuid"] as const;
const COMMON: Options = { strict: false, logger: false, allErrors: true, verbose: true, ownProperties: true };

// The time limit cannot stop the engine while it compiles a pattern or a function, so their sizes are bounded.
const MAX_BACKTRACKING_PATTERN = 1000;
const MAX_SOURCE_CHARACTERS = 4_000_000;

function boundSource(source: string): string {
  if (source.length > MAX_SOURCE_CHARACTERS)
    throw new Error("The schema is too complex. Use fewer or shallower fields");
  return source;
}

/** RE2 has no look-arounds or back-references. Those patterns go to JavaScript's engine, under the time limit. */
function compilePattern(pattern: string): { test(text: string): boolean } {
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

/** Ajv's own compares every pair, and takes two long ids that round alike for the same. `this` is the exact value. */
const uniqueItems: FuncKeywordDefinition = {
  keyword: "uniqueItems",
  type: "array",
  errors: false,
  validate(this: Json, wanted: boolean, _items: unknown, _schema: unknown, place?: { instancePath: string }) {
    const items = valueAt(this, toPath(place?.instancePath ?? ""));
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

const create = (draft: Draft, options: Options): Ajv => (draft === "7" ? new Ajv(options) : new Ajv2020(options));

/** For checking schemas themselves. A repeat in `enum` or `required` does no harm. */
export const createMetaChecker = (draft: Draft): Ajv =>
  create(draft, { ...COMMON, validateFormats: false }).removeKeyword("uniqueItems");

/** Each schema gets an instance of its own, so that an `$id` means nothing outside it. */
export function createCompiler(draft: Draft): Ajv {
  const ajv = create(draft, {
    ...COMMON,
    meta: false,
    validateSchema: false,
    inlineRefs: false,
    passContext: true,
    formats: { ...Object.fromEntries(FORMATS.map((name) => [name, fullFormats[name]])), uri: fastFormats.uri },
    code: {
      optimize: false,
      process: boundSource,
      regExp: Object.assign((pattern: string) => compilePattern(pattern), { code: "re2js" }),
    },
  });
  for (const keyword of ["id", "uniqueItems", "multipleOf"]) ajv.removeKeyword(keyword);
  return ajv.addKeyword(uniqueItems).addKeyword(multipleOf);
}
