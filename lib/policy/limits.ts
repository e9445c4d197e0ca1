import Big from "big.js";
import { digest } from "@/lib/base/digest";
import { parseDuration } from "@/lib/base/duration";
import { valueAt } from "@/lib/base/json/pointer";
import type { JsonObject } from "@/lib/base/json/value";
import { plural } from "@/lib/base/text";
import { scalarText } from "@/lib/payloads/fields/spelling";
import { constantOf, type Expr, operandsOf, parseCondition } from "./syntax";
import type { Limit, Rule } from "./types";

export const MAX_WINDOW_DAYS = 366;

/** What one call takes of one limit. */
export interface Charge {
  limit: Limit;
  /** The same for all calls that count together, in any version of the policy: what is measured, and the value of `by`. */
  counter: string;
  /** An exact decimal. */
  amount: string;
  windowMs: number;
}

/** What the calls that a rule has allowed have taken of a limit, within its window. */
export interface Usage {
  total: string;
  calls: number;
  /** The numbers of the latest of their reviews. */
  latest: number[];
}

export const UNUSED: Usage = { total: "0", calls: 0, latest: [] };

function pathOf(expr: Expr): string[] | null {
  const node = expr.exprKind;
  if (node.case === "identExpr") return node.value.name === "args" ? [] : null;
  const [indexed, index] = operandsOf(expr, "_[_]") ?? [];
  const key = index && constantOf(index);
  const [parent, step] =
    node.case === "selectExpr" && !node.value.testOnly
      ? [node.value.operand, node.value.field]
      : [indexed, key?.case === "stringValue" || key?.case === "int64Value" ? String(key.value) : undefined];
  const path = parent && pathOf(parent);
  return path && step !== undefined ? [...path, step] : null;
}

/** The place that `args.order.id` names. A limit reads the argument itself, since CEL would round its digits. */
export function argumentPath(text: string): string[] | null {
  try {
    const path = pathOf(parseCondition(text));
    return path?.length ? path : null;
  } catch {
    return null;
  }
}

const DECIMAL = /^-?\d{1,30}(?:\.\d{1,30})?(?:e[+-]?\d{1,2})?$/i;

/** A tool may take "A-17" and " a-17" for one order, and 7 and "07.0" too. Counting them as one errs toward asking. */
function groupOf(value: string): string {
  const text = value
    .normalize("NFKC")
    .replace(/[\s\p{Cf}]+/gu, "")
    .toLowerCase();
  const number = text.replace(/^\+/, "");
  return DECIMAL.test(number) ? new Big(number).toFixed() : text;
}

function chargeOf(limit: Limit, args: JsonObject): Charge | string {
  const [sumPath, byPath] = [limit.sum, limit.by].map((text) => (text ? argumentPath(text) : null));
  const amount = sumPath ? (scalarText(valueAt(args, sumPath)) ?? "") : "1";
  if (!DECIMAL.test(amount)) return `${limit.sum} is not a number`;
  if (new Big(amount).lt(0)) return `${limit.sum} is negative`;
  const group = byPath && groupOf(scalarText(valueAt(args, byPath)) ?? "");
  if (group === "") return `${limit.by} is neither text nor a number`;
  const counter = digest(JSON.stringify([sumPath, byPath, group]));
  return { limit, counter, amount: new Big(amount).abs().toFixed(), windowMs: parseDuration(limit.per) ?? 0 };
}

/** What a call would take of each of a rule's limits, or why that cannot be told. */
export function chargesOf({ limits = [] }: Rule, args: JsonObject): Charge[] | { failure: string } {
  const charges = limits.map((limit) => chargeOf(limit, args));
  const failure = charges.find((charge) => typeof charge === "string");
  return failure ? { failure } : charges.filter((charge) => typeof charge !== "string");
}

/** Null if the limit has room for the charge. Otherwise a clause that says which limit it is, and what has used it. */
export function whyNoRoom({ limit, amount }: Charge, { total, calls, latest }: Usage): string | null {
  const { sum, max, per, by } = limit;
  if (new Big(total).plus(amount).lte(max)) return null;
  const name = `its limit of ${sum ? `${max} for the sum of ${sum}` : plural(max, "call")} in ${per}${by ? ` for each ${by}` : ""}`;
  const numbers = `${latest.map((number) => `#${number}`).join(", ")}${calls > latest.length ? " and earlier ones" : ""}`;
  if (!sum) return `${name} is reached, by ${numbers}`;
  return `${name} would be passed: this call adds ${amount}${calls ? ` to the ${new Big(total).toFixed()} of ${numbers}` : ""}`;
}

export const addUsage = (one: Usage, other: Usage): Usage => ({
  total: new Big(one.total).plus(other.total).toFixed(),
  calls: one.calls + other.calls,
  latest: [...one.latest, ...other.latest].sort((a, b) => b - a).slice(0, 3),
});

/** Routes a call again, each time without one more allow rule whose limits have no room for it, until a route holds. */
export async function withinLimits<Routed extends { match: { decidedBy: Rule | null; charges: Charge[] } }>(
  route: (reached: ReadonlyMap<string, string>) => Routed,
  usageOf: (rule: string, charge: Charge) => Usage | Promise<Usage>,
): Promise<Routed> {
  const reached = new Map<string, string>();
  for (;;) {
    const routed = route(reached);
    const rule = routed.match.decidedBy?.name ?? "";
    let reason: string | null = null;
    for (const charge of routed.match.charges) reason ??= whyNoRoom(charge, await usageOf(rule, charge));
    if (!reason) return routed;
    reached.set(rule, reason);
  }
}
