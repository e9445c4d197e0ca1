import { parse } from "@bufbuild/cel";

export type Expr = ReturnType<typeof parse>["expr"];

/** Throws an error with a message for the policy's author if the text is not CEL. */
export function parseCondition(text: string): Expr {
  try {
    return parse(text).expr;
  } catch (error) {
    const reason = error instanceof RangeError ? "it is nested too deeply" : (error as Error).message;
    throw new Error(`Not valid CEL: ${reason.replace(/^<input>:\d+:(\d+):/, "at character $1,")}`);
  }
}

export function childrenOf({ exprKind: node }: Expr): Expr[] {
  let children: (Expr | undefined)[] = [];
  if (node.case === "selectExpr") children = [node.value.operand];
  else if (node.case === "listExpr") children = node.value.elements;
  else if (node.case === "callExpr") children = [node.value.target, ...node.value.args];
  else if (node.case === "structExpr") {
    children = node.value.entries.flatMap(({ keyKind, value }) => [
      keyKind.case === "mapKey" ? keyKind.value : undefined,
      value,
    ]);
  } else if (node.case === "comprehensionExpr") {
    const { iterRange, accuInit, loopCondition, loopStep, result } = node.value;
    children = [iterRange, accuInit, loopCondition, loopStep, result];
  }
  return children.filter((child) => child !== undefined);
}

/** The expression and all its parts, innermost first. */
export const partsOf = (expr: Expr): Expr[] => [...childrenOf(expr).flatMap(partsOf), expr];

/** The names that the expression reads and does not bind itself. */
export function freeNames(expr: Expr): string[] {
  const node = expr.exprKind;
  if (node.case === "identExpr") return [node.value.name];
  if (node.case !== "comprehensionExpr") return childrenOf(expr).flatMap(freeNames);
  const { iterRange, iterVar, iterVar2, accuVar } = node.value;
  const isFree = (name: string) => ![iterVar, iterVar2, accuVar].includes(name);
  return childrenOf(expr).flatMap((child) =>
    child === iterRange ? freeNames(child) : freeNames(child).filter(isFree),
  );
}

/** The operands, the receiver first, if the expression calls this function or operator. */
export const operandsOf = (expr: Expr, name: string): Expr[] | null =>
  expr.exprKind.case === "callExpr" && expr.exprKind.value.function === name ? childrenOf(expr) : null;

export const constantOf = ({ exprKind: node }: Expr) =>
  node.case === "constExpr" ? node.value.constantKind : undefined;

/** The same for two expressions that differ only in their spacing, brackets and quotes. */
export const fingerprint = (expr: Expr): string =>
  JSON.stringify(expr, (key, value) => {
    if (key === "id" || key === "$typeName") return undefined;
    return typeof value === "bigint" ? String(value) : value;
  });

export function call(name: string, ...args: Expr[]): Expr {
  const value = { $typeName: "cel.expr.Expr.Call" as const, function: name, args };
  return { $typeName: "cel.expr.Expr", id: 0n, exprKind: { case: "callExpr", value } };
}
