// `size()` measures text, lists and objects alike, so "*" would pass `size(args.ids) <= 3`. Here it measures an argument
// only where its type is certain: from the condition itself, or from the tool's registered schema.
import { CelScalar, type CelValue, celFunc, celType, isCelList, parse } from "@bufbuild/cel";
import { ANY_MEMBER, type Step } from "@/lib/tools/validation/fixes-type";
import { typeOf } from "./strict-types";
import { call, childrenOf, constantOf, type Expr, fingerprint, freeNames, operandsOf, partsOf } from "./syntax";

const { DYN, INT, STRING } = CelScalar;

/** Where a value lies in the arguments. Null if it comes from them by a way that cannot be followed. */
export type Origin = Step[] | null;
/** The origin of each variable. One that holds no argument has none. */
type Scope = Map<string, Origin | undefined>;

/** The variable that lists, by their index, the measured values whose type no schema fixes. */
export const UNTYPED = "@untyped";

const TEXT_METHODS =
  /^(?:charAt|contains|endsWith|indexOf|lastIndexOf|lowerAscii|matches|replace|split|startsWith|substring|trim|upperAscii)$/;

function asUsed(value: CelValue, type: string): CelValue {
  if (celType(value).name === type) return value;
  throw new Error(`it measures ${typeOf(value)}, and uses it as a ${type}`);
}

function ifTyped(value: CelValue, index: bigint, untyped: CelValue): CelValue {
  if (!isCelList(untyped) || ![...untyped].includes(index)) return value;
  throw new Error(`it measures ${typeOf(value)} whose type is fixed by neither a registered schema nor a type() test`);
}

export const measureFunctions = [
  celFunc("@as_used", [DYN, STRING], DYN, asUsed),
  celFunc("@if_typed", [DYN, INT, DYN], DYN, ifTyped),
];

/** The type that this part of a condition takes one of its operands for. */
function useIn(part: Expr): [Expr | undefined, string] | undefined {
  const node = part.exprKind;
  if (node.case === "comprehensionExpr") return [node.value.iterRange, "list"];
  if (node.case === "selectExpr") return [node.value.operand, "map"];
  if (node.case !== "callExpr") return undefined;
  const { function: name, target, args } = node.value;
  if (name === "type") return [args[0], "any"];
  if (name === "join") return [target, "list"];
  if (name === "_[_]" && args[1]) return [args[0], constantOf(args[1])?.case === "int64Value" ? "list" : "map"];
  return TEXT_METHODS.test(name) ? [target, "string"] : undefined;
}

/** An author who tests a value's type has dealt with `any` type, and one who looks up its keys goes through a map. */
function usesIn(condition: Expr): (expr: Expr) => string | undefined {
  const uses = partsOf(condition).flatMap((part) => {
    const [operand, type] = useIn(part) ?? [];
    return operand ? [`${type} ${fingerprint(operand)}`] : [];
  });
  return (expr) => ["any", "map", "list", "string"].find((type) => uses.includes(`${type} ${fingerprint(expr)}`));
}

/** A part of what a parser gave, whose types the agent does not choose. */
function isParsed(expr: Expr): boolean {
  const parent = expr.exprKind.case === "selectExpr" ? expr.exprKind.value.operand : operandsOf(expr, "_[_]")?.[0];
  return Boolean(operandsOf(expr, "shell") ?? operandsOf(expr, "sql")) || (parent !== undefined && isParsed(parent));
}

function memberOf(parent: Expr, step: Step, scope: Scope): Origin | undefined {
  if (operandsOf(parent, "split") || isParsed(parent)) return undefined;
  const origin = originOf(parent, scope);
  if (origin) return [...origin, step];
  const isArgument = (name: string) => scope.get(name) !== undefined;
  return origin === null || freeNames(parent).some(isArgument) ? null : undefined;
}

const PROPOSAL = fingerprint(parse("payload.pending_action.arguments").expr);

/** Undefined for a value whose type the agent does not choose, such as a constant or the result of a function. */
function originOf(expr: Expr, scope: Scope): Origin | undefined {
  const node = expr.exprKind;
  if (node.case === "identExpr") return scope.get(node.value.name);
  if (node.case === "selectExpr" && node.value.operand) {
    return fingerprint(expr) === PROPOSAL ? [] : memberOf(node.value.operand, node.value.field, scope);
  }
  const [parent, index] = operandsOf(expr, "_[_]") ?? [];
  const key = index && constantOf(index);
  return parent && memberOf(parent, key?.case === "stringValue" ? key.value : ANY_MEMBER, scope);
}

/** The values that an expression hands on in their own type. */
function sourcesOf(expr: Expr): Expr[] {
  const operands = operandsOf(expr, "_+_") ?? operandsOf(expr, "dyn") ?? operandsOf(expr, "_?_:_")?.slice(1);
  return operands ? operands.flatMap(sourcesOf) : [expr];
}

/** Rewrites a condition in place to call `measureFunctions`. Returns the measured values that only a schema can settle. */
export function guardMeasures(condition: Expr): Origin[] {
  if (!partsOf(condition).some((part) => operandsOf(part, "size"))) return [];
  const useOf = usesIn(condition);
  const origins: Origin[] = [];
  const literal = (text: string) => parse(text).expr;
  const untyped = literal("untyped");
  if (untyped.exprKind.case === "identExpr") untyped.exprKind.value.name = UNTYPED;

  function guarded(value: Expr, scope: Scope): Expr {
    const [origin, use] = [originOf(value, scope), useOf(value)];
    if (origin === undefined || origin?.length === 0 || use === "any") return value;
    if (use) return call("@as_used", { ...value }, literal(JSON.stringify(use)));
    return call("@if_typed", { ...value }, literal(String(origins.push(origin) - 1)), untyped);
  }

  function visit(expr: Expr, scope: Scope): void {
    const loop = expr.exprKind.case === "comprehensionExpr" ? expr.exprKind.value : undefined;
    const range = loop?.iterRange;
    const overKeys = range && (originOf(range, scope)?.length === 0 || useOf(range) === "map");
    const inner = range && new Map(scope).set(loop.iterVar, overKeys ? undefined : memberOf(range, ANY_MEMBER, scope));
    const measured = (operandsOf(expr, "size") ?? []).flatMap(sourcesOf);
    const guards = measured.map((value) => [value, guarded(value, scope)] as const);
    for (const child of childrenOf(expr)) visit(child, inner && child !== range ? inner : scope);
    for (const [value, guard] of guards) value.exprKind = guard.exprKind;
  }

  visit(condition, new Map([["args", []]]));
  return origins;
}
