import { type CelInput, celEnv, isCelError, plan } from "@bufbuild/cel";
import { strings } from "@bufbuild/cel/ext";
import { isNumber, isObject, type Json } from "@/lib/base/json/value";
import type { Step } from "@/lib/tools/validation/fixes-type";
import { clockFault, clockFunctions, readClockInZone } from "./clock";
import { guardMeasures, measureFunctions, UNTYPED } from "./measures";
import { PARSED_FIELDS, parserFunctions } from "./parsers";
import { makeStrict, strictFunctions } from "./strict-types";
import { call, type Expr, freeNames, operandsOf, parseCondition, partsOf } from "./syntax";

const VARIABLES = ["agent", "tool", "kind", "priority", "args", "payload", "read_only_hint", "now"] as const;

export type Variable = (typeof VARIABLES)[number];
/** Without `now`, a condition that reads it fails. */
export type Variables = Record<Exclude<Variable, "now">, CelInput> & { now?: CelInput };

export interface Condition {
  /** The variables that it reads. */
  reads: Set<string>;
  /** It takes the size of an argument whose type it does not settle itself. */
  needsTypes: boolean;
  /** `loadSqlParser` must have been awaited before it is evaluated. */
  readsSql: boolean;
  /** `isTyped` tells whether an argument's type is certain. It gets null for an argument that has no one place. */
  evaluate(variables: Variables, isTyped?: (path: Step[] | null) => boolean): boolean | { failure: string };
}

const TYPE_NAMES = ["bool", "bytes", "double", "int", "list", "map", "null_type", "string", "type", "uint"];

// `matches` runs on RE2, so no argument can make a pattern slow.
const env = celEnv({
  funcs: [...strings, ...strictFunctions, ...measureFunctions, ...parserFunctions, ...clockFunctions],
});

/** Compiles any condition that a release has accepted. `conditionFault` is the check for a new one. */
export function compileCondition(text: string): Condition {
  const expr = parseCondition(text);
  const reads = new Set(freeNames(expr));
  const readsSql = partsOf(expr).some((part) => operandsOf(part, "sql"));
  const measured = guardMeasures(expr);
  const run = plan(env, makeStrict(readClockInZone(expr)));
  return {
    reads,
    readsSql,
    needsTypes: measured.length > 0,
    evaluate(variables, isTyped) {
      const untyped = measured.flatMap((path, index) => (isTyped?.(path) ? [] : [BigInt(index)]));
      try {
        const result = run(measured.length ? { ...variables, [UNTYPED]: untyped } : variables);
        if (typeof result === "boolean") return result;
        return { failure: isCelError(result) ? result.message : "the result is neither true nor false" };
      } catch (error) {
        return { failure: (error as Error).message };
      }
    },
  };
}

function failureOf(constant: Expr): string | null {
  const result =
    freeNames(constant).length || partsOf(constant).some((part) => operandsOf(part, "sql"))
      ? null
      : plan(env, constant)();
  return isCelError(result) ? result.message : null;
}

function fieldFault({ exprKind: node }: Expr): string | null {
  if (node.case !== "selectExpr" || !node.value.operand) return null;
  const { operand, field } = node.value;
  const [name, fields] = Object.entries(PARSED_FIELDS).find(([each]) => operandsOf(operand, each)) ?? [];
  return fields && !fields.includes(field) ? `${name}() has no field "${field}". It has ${fields.join(", ")}` : null;
}

/** Why this part of a condition would fail whatever the call. */
function partFault(part: Expr): string | null {
  if (part.exprKind.case !== "callExpr") return fieldFault(part);
  const ofClock = clockFault(part);
  if (ofClock) return ofClock;
  const { function: name, target, args } = part.exprKind.value;
  if (!/^[a-z]/i.test(name)) return null;
  const overloads = env.funcs.find(name);
  if (!overloads) return `There is no function "${name}"`;
  const fits = [...overloads].some((each) => each.arguments.length === args.length && !each.target === !target);
  if (!fits) return `The function "${name}" is not called this way`;

  const pattern = operandsOf(part, "matches")?.[1];
  if (pattern) {
    const trial = call("matches", pattern);
    if (trial.exprKind.case === "callExpr") trial.exprKind.value.target = parseCondition('""');
    const failure = failureOf(trial);
    return failure && `This is not a valid RE2 pattern: ${failure}`;
  }
  const failure = failureOf(part);
  return failure && `"${name}" fails on the value that it is given: ${failure}`;
}

/** Why a condition cannot be used, for the policy's author. Unchecked, a typo would fail on every call. */
export function conditionFault(text: string): string | null {
  try {
    const expr = parseCondition(text);
    const fault = partsOf(expr).map(partFault).find(Boolean);
    if (fault) return fault;
    const { reads } = compileCondition(text);
    const unknown = [...reads].find((name) => !VARIABLES.includes(name as Variable) && !TYPE_NAMES.includes(name));
    return unknown ? `"${unknown}" is not known. A condition sees ${VARIABLES.join(", ")}` : null;
  } catch (error) {
    return (error as Error).message;
  }
}

/** Every JSON number is a double in CEL. */
export function toCel(value: Json): CelInput {
  if (isObject(value)) return new Map(Array.from(value, ([key, item]) => [key, toCel(item)]));
  if (Array.isArray(value)) return value.map(toCel);
  return isNumber(value) ? Number(value.digits) : value;
}
