import { type Expr, fingerprint, operandsOf } from "./syntax";

type Constant = number | string | boolean;

/** A condition as far as it can be reasoned about. Any other test is known only by its fingerprint. */
export type Claim =
  { all: Claim[] } | { any: Claim[] } | { about: string; operator: string; constant: Constant } | { opaque: string };

const MIRRORED: Record<string, string> = { "<": ">", "<=": ">=", ">": "<", ">=": "<=", "==": "==", "!=": "!=" };

function constantOf({ exprKind: node }: Expr): Constant | undefined {
  const value = node.case === "constExpr" ? node.value.constantKind.value : undefined;
  if (typeof value === "bigint") return Number(value);
  const isNull = node.case === "constExpr" && node.value.constantKind.case === "nullValue";
  return isNull || typeof value === "object" ? undefined : value;
}

function comparison(left: Expr, operator: string, right: Expr): Claim | undefined {
  const constant = constantOf(right);
  return constant === undefined ? undefined : { about: fingerprint(left), operator, constant };
}

export function claimOf(expr: Expr): Claim {
  const [all, any] = [operandsOf(expr, "_&&_"), operandsOf(expr, "_||_")];
  if (all) return { all: all.map(claimOf) };
  if (any) return { any: any.map(claimOf) };
  for (const [operator, mirrored] of Object.entries(MIRRORED)) {
    const [left, right] = operandsOf(expr, `_${operator}_`) ?? [];
    const claim = left && right && (comparison(left, operator, right) ?? comparison(right, mirrored, left));
    if (claim) return claim;
  }
  const [item, list] = operandsOf(expr, "@in") ?? [];
  if (item && list?.exprKind.case === "listExpr") {
    const choices = list.exprKind.value.elements.map((element) => comparison(item, "==", element));
    if (choices.every((choice) => choice !== undefined)) return { any: choices };
  }
  return constantOf(expr) === true ? { all: [] } : { opaque: fingerprint(expr) };
}

function holds(value: Constant, operator: string, bound: Constant): boolean {
  if (operator === "==" || operator === "!=") return (value === bound) === (operator === "==");
  return value === bound ? operator.endsWith("=") : value < bound === operator.startsWith("<");
}

/** True only if `wide` surely holds wherever `narrow` does. False may also mean that it cannot tell. */
export function implies(narrow: Claim, wide: Claim): boolean {
  if ("all" in wide) return wide.all.every((part) => implies(narrow, part));
  if ("any" in narrow) return narrow.any.every((part) => implies(part, wide));
  if ("all" in narrow && narrow.all.some((part) => implies(part, wide))) return true;
  if ("any" in wide) return wide.any.some((part) => implies(narrow, part));
  if ("opaque" in narrow && "opaque" in wide) return narrow.opaque === wide.opaque;
  if (!("about" in narrow && "about" in wide) || narrow.about !== wide.about) return false;
  if (typeof narrow.constant !== typeof wide.constant) return false;
  if (narrow.operator === wide.operator && narrow.constant === wide.constant) return true;
  const pointsTheSameWay = narrow.operator !== "!=" && narrow.operator[0] === wide.operator[0];
  return (narrow.operator === "==" || pointsTheSameWay) && holds(narrow.constant, wide.operator, wide.constant);
}
