import type { AnySchema, ValidateFunction } from "ajv";
import type { Issue } from "@/db/types";
import { toPointer } from "@/lib/base/json/pointer";
import { isObject, type Json, type JsonObject, membersOf, toPlain } from "@/lib/base/json/value";
import { compilePattern, createCompiler, type Run } from "./ajv";
import { describeErrors } from "./describe-errors";
import type { Judge } from "./survey";

export interface Verdict {
  issues: Issue[];
  /** Set when the arguments are valid in all but a format. */
  missedFormat?: string;
  /** For questions about the parts of these arguments. */
  judge: Judge;
}

export type Validator = (args: JsonObject) => Verdict;

const KEY = "tool";

/** Each object in a schema, with the address by which Ajv finds it. */
function addressesIn(node: Json, address = `${KEY}#`, found = new Map<Json, string>()): Map<Json, string> {
  if (isObject(node)) found.set(node, address);
  for (const [key, member] of membersOf(node)) {
    addressesIn(member, `${address}/${encodeURIComponent(toPointer([key]).slice(1))}`, found);
  }
  return found;
}

function issuesOf(validate: ValidateFunction, run: Run, plain: unknown): Issue[] {
  try {
    return validate.call(run, plain) ? [] : describeErrors(validate.errors ?? []);
  } finally {
    // The errors refer to the arguments, which must not live on in the cache.
    validate.errors = null;
  }
}

/** `schema` is one that `readSchema` gave. Compiling and running both belong under a time limit. */
export function compileValidator(schema: JsonObject): Validator {
  const ajv = createCompiler().addSchema(toPlain(schema) as AnySchema, KEY);
  const compiled = (address = KEY) => ajv.getSchema(address) as ValidateFunction;
  const whole = compiled();
  const patterns = new Map<string, ReturnType<typeof compilePattern>>();
  let addresses: Map<Json, string> | undefined;

  const judgeOf = (ignoresFormats: boolean): Judge => ({
    fits(part, exact) {
      if (!isObject(part)) return part === true;
      addresses ??= addressesIn(schema);
      return issuesOf(compiled(addresses.get(part)), { exact, ignoresFormats }, toPlain(exact)).length === 0;
    },
    matches(pattern, name) {
      if (!patterns.has(pattern)) patterns.set(pattern, compilePattern(pattern));
      return patterns.get(pattern)?.test(name) === true;
    },
  });

  return (exact) => {
    const plain = toPlain(exact);
    const run: Run = { exact, ignoresFormats: false };
    const issues = issuesOf(whole, run, plain);
    const { missedFormat } = run;
    if (!issues.length || missedFormat === undefined) return { issues, judge: judgeOf(false) };
    // Only the tool knows what it takes, so a format alone never refuses a call.
    return { issues: issuesOf(whole, { exact, ignoresFormats: true }, plain), missedFormat, judge: judgeOf(true) };
  };
}
