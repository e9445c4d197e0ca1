import { type CelInput, celEnv, isCelError, parse, plan } from "@bufbuild/cel";
import { strings } from "@bufbuild/cel/ext";
import { isNumber, isObject, type Json } from "@/lib/json/value";

type Expr = ReturnType<typeof parse>["expr"];

export type Variables = Record<"agent" | "tool" | "kind" | "priority" | "args" | "payload", CelInput>;
export type Variable = keyof Variables;

export interface Condition {
  /** The variables that it reads. */
  reads: Set<string>;
  evaluate(variables: Variables): boolean | { failure: string };
}

const VARIABLES: Variable[] = ["agent", "tool", "kind", "priority", "args", "payload"];
const TYPE_NAMES = ["bool", "bytes", "double", "int", "list", "map", "null_type", "string", "type", "uint"];

// `matches` runs on RE2, so no argument can make a pattern slow.
const env = celEnv({ funcs: strings });

/** Collects the free names, and throws on a function that does not exist. Unchecked, a typo would fail on every call. */
function inspect(expr: Expr | undefined, bound: string[], free: Set<string>): void {
  const node = expr?.exprKind;
  const visit = (children: (Expr | undefined)[], names = bound) => {
    for (const child of children) inspect(child, names, free);
  };
  if (node?.case === "identExpr" && !bound.includes(node.value.name)) free.add(node.value.name);
  else if (node?.case === "selectExpr") visit([node.value.operand]);
  else if (node?.case === "listExpr") visit(node.value.elements);
  else if (node?.case === "structExpr") {
    visit(
      node.value.entries.flatMap(({ keyKind, value }) => [
        keyKind.case === "mapKey" ? keyKind.value : undefined,
        value,
      ]),
    );
  } else if (node?.case === "comprehensionExpr") {
    const { iterRange, accuInit, loopCondition, loopStep, result, iterVar, iterVar2, accuVar } = node.value;
    visit([iterRange, accuInit]);
    visit([loopCondition, loopStep, result], [...bound, iterVar, iterVar2, accuVar]);
  } else if (node?.case === "callExpr") {
    const name = node.value.function;
    if (/^[a-z]/i.test(name) && !env.funcs.find(name)) throw new Error(`There is no function "${name}"`);
    visit([node.value.target, ...node.value.args]);
  }
}

/** Throws an error with a message for the policy's author if the text is not a usable condition. */
export function compileCondition(text: string): Condition {
  let parsed: ReturnType<typeof parse>;
  try {
    parsed = parse(text);
  } catch (error) {
    const reason = error instanceof RangeError ? "it is nested too deeply" : (error as Error).message;
    throw new Error(`Not valid CEL: ${reason.replace(/^<input>:\d+:(\d+):/, "at character $1,")}`);
  }
  const reads = new Set<string>();
  inspect(parsed.expr, [], reads);
  const unknown = [...reads].find((name) => !VARIABLES.includes(name as Variable) && !TYPE_NAMES.includes(name));
  if (unknown) throw new Error(`"${unknown}" is not known. A condition sees ${VARIABLES.join(", ")}`);

  const run = plan(env, parsed);
  return {
    reads,
    evaluate(variables) {
      try {
        const result = run(variables);
        if (typeof result === "boolean") return result;
        return { failure: isCelError(result) ? result.message : "the result is neither true nor false" };
      } catch (error) {
        return { failure: (error as Error).message };
      }
    },
  };
}

/** Every JSON number is a double in CEL. */
export function toCel(value: Json): CelInput {
  if (isObject(value)) return new Map(Array.from(value, ([key, item]) => [key, toCel(item)]));
  if (Array.isArray(value)) return value.map(toCel);
  return isNumber(value) ? Number(value.digits) : value;
}
