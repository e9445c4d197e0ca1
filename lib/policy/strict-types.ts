// Standard CEL says that "42" is not 42, and reads an object as its keys. An agent could pass a rule by sending an
// argument in another type, so here a condition fails instead, as `"25" <= 25` does in any CEL.
import { CelScalar, type CelValue, celEnv, celFunc, celType, isCelList, isCelMap, parse, plan } from "@bufbuild/cel";
import { call, constantOf, type Expr, fingerprint, operandsOf, partsOf } from "./syntax";

const { BOOL, DYN, STRING } = CelScalar;

const TYPE_WORDS: Record<string, string> = {
  string: "text",
  double: "a number",
  int: "a number",
  uint: "a number",
  bool: "true or false",
  list: "a list",
  map: "an object",
  null_type: "null",
};

export function typeOf(value: CelValue): string {
  const { name } = celType(value);
  return TYPE_WORDS[name] ?? name;
}

const standardEquals = plan(celEnv(), parse("a == b"));

/** As with `||`, one true settles it. Without one, a comparison that failed leaves it open. */
function some<Item>(items: Iterable<Item>, test: (item: Item) => boolean): boolean {
  let failure: unknown;
  for (const item of items) {
    try {
      if (test(item)) return true;
    } catch (error) {
      failure ??= error;
    }
  }
  if (failure) throw failure;
  return false;
}

function equals(a: CelValue, b: CelValue): boolean {
  if (typeof a === typeof b && typeof a !== "object") return a === b;
  if (typeOf(a) !== typeOf(b)) throw new Error(`it compares ${typeOf(a)} with ${typeOf(b)}`);
  const differs = (one: CelValue, other: CelValue | undefined) => other === undefined || !equals(one, other);
  if (isCelList(a) && isCelList(b)) {
    return a.size === b.size && !some([...a].entries(), ([index, item]) => differs(item, b.get(index)));
  }
  if (isCelMap(a) && isCelMap(b)) return a.size === b.size && !some(a, ([key, item]) => differs(item, b.get(key)));
  return standardEquals({ a, b }) === true;
}

function holds(value: CelValue, wanted: CelValue): boolean {
  if (isCelList(value) || isCelMap(value)) return some(value.values(), (item) => holds(item, wanted));
  return value === wanted;
}

function isIn(wanted: CelValue, among: CelValue): boolean {
  if (isCelList(among)) return some(among, (item) => equals(wanted, item));
  if (!isCelMap(among)) throw new Error(`it looks for an item in ${typeOf(among)}`);
  return some(among.keys(), (key) => equals(wanted, key));
}

/** An object that holds the value, though not as a key, may be a list in disguise. */
function isInArgument(wanted: CelValue, among: CelValue): boolean {
  const found = isIn(wanted, among);
  if (!found && isCelMap(among) && holds(among, wanted)) throw new Error("it looks for an item in an object");
  return found;
}

/** A key whose value is null is present, as the CEL specification says. The library finds it absent. */
function has(object: CelValue, key: string): boolean {
  if (isCelMap(object)) return object.get(key) !== undefined;
  if (object === null) return false;
  throw new Error(`it looks for the field ${key} in ${typeOf(object)}`);
}

function asList(value: CelValue): CelValue {
  if (isCelList(value)) return value;
  throw new Error(`it goes through the items of ${typeOf(value)}`);
}

/** The library would read "" as 0, and "1,000" as NaN, which is neither above nor below any limit. */
function asNumeral(value: CelValue): CelValue {
  if (typeof value !== "string" || /^[-+]?\d+(\.\d+)?(e[-+]?\d+)?$/i.test(value)) return value;
  throw new Error("it converts text that is not a number");
}

/** `format` would write `["prod"]` as text that is not "prod". */
function asScalar(value: CelValue): CelValue {
  if (isCelList(value) || isCelMap(value)) throw new Error(`it writes ${typeOf(value)} into text`);
  return value;
}

/** No condition can name these, since a name cannot start with `@`. */
export const strictFunctions = [
  celFunc("@equals", [DYN, DYN], BOOL, equals),
  celFunc("@is_in", [DYN, DYN], BOOL, isIn),
  celFunc("@is_in_argument", [DYN, DYN], BOOL, isInArgument),
  celFunc("@has", [DYN, STRING], BOOL, has),
  celFunc("@as_list", [DYN], DYN, asList),
  celFunc("@as_numeral", [DYN], DYN, asNumeral),
  celFunc("@as_scalar", [DYN], DYN, asScalar),
];

const isNull = (expr: Expr) => constantOf(expr)?.case === "nullValue";

/** Where the parent is missing, so is the field. */
function presenceOf(object: Expr, field: string): Expr {
  const own = call("@has", object, parse(JSON.stringify(field)).expr);
  const parent = object.exprKind.case === "selectExpr" ? object.exprKind.value : undefined;
  return parent?.operand ? call("_&&_", presenceOf(parent.operand, parent.field), own) : own;
}

function membership(wanted: Expr, among: Expr, mayBeObject: boolean): Expr {
  const list = among.exprKind.case === "listExpr" ? among.exprKind.value : undefined;
  const nothing = list?.elements.find(isNull);
  if (isNull(wanted)) return call("@in", wanted, among);
  if (!list || !nothing) return call(mayBeObject ? "@is_in" : "@is_in_argument", wanted, among);
  list.elements = list.elements.filter((element) => !isNull(element));
  return call("_||_", call("_==_", wanted, nothing), call("@is_in", wanted, among));
}

/** What a part looks up a key in. A whole number is a position in a list. */
function keyedIn(part: Expr): Expr[] {
  const [parent, index] = operandsOf(part, "_[_]") ?? [];
  return parent && index && constantOf(index)?.case !== "int64Value" ? [parent] : [];
}

/** Tells whether the author has shown that a value may be an object, by testing its type or by looking up its keys. */
function objectsIn(parts: Expr[]): (expr: Expr) => boolean {
  const shown = parts.flatMap((part) => operandsOf(part, "type") ?? keyedIn(part));
  const known = new Set(shown.map(fingerprint));
  const objects = new Set(
    parts.filter((part) => {
      const node = part.exprKind;
      if (node.case === "identExpr" && ["args", "payload"].includes(node.value.name)) return true;
      return node.case === "structExpr" || (known.size > 0 && known.has(fingerprint(part)));
    }),
  );
  return (expr) => objects.has(expr);
}

function strictForm(expr: Expr, mayBeObject: (expr: Expr) => boolean): Expr {
  const node = expr.exprKind;
  if (node.case === "selectExpr" && node.value.testOnly && node.value.operand) {
    return presenceOf(node.value.operand, node.value.field);
  }
  if (node.case === "comprehensionExpr" && node.value.iterRange && !mayBeObject(node.value.iterRange)) {
    node.value.iterRange = call("@as_list", node.value.iterRange);
  }
  if (node.case !== "callExpr") return expr;
  const [left, right] = node.value.args;
  if (left && ["double", "int", "uint"].includes(node.value.function)) node.value.args = [call("@as_numeral", left)];
  if (node.value.function === "format" && left?.exprKind.case === "listExpr") {
    left.exprKind.value.elements = left.exprKind.value.elements.map((item) => call("@as_scalar", item));
  }
  if (!left || !right) return expr;
  if (node.value.function === "@in") return membership(left, right, mayBeObject(right));
  // Any value may be tested for null.
  if (isNull(left) || isNull(right)) return expr;
  if (node.value.function === "_==_") return call("@equals", left, right);
  return node.value.function === "_!=_" ? call("!_", call("@equals", left, right)) : expr;
}

/** Rewrites a condition in place to call `strictFunctions`. */
export function makeStrict(condition: Expr): Expr {
  const parts = partsOf(condition);
  const mayBeObject = objectsIn(parts);
  for (const part of parts) part.exprKind = strictForm(part, mayBeObject).exprKind;
  return condition;
}
