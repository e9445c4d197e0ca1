// The library reads a time in a zone by way of the server's own zone, and takes the hour after midnight for the next day.
import { CelScalar, celFunc, objectType, parse } from "@bufbuild/cel";
import { TimestampSchema, timestampMs } from "@bufbuild/protobuf/wkt";
import { DateTime } from "luxon";
import { call, constantOf, type Expr, partsOf } from "./syntax";

const { INT, STRING } = CelScalar;

/** As CEL counts: months, days of the month and days of the year from 0, and the week from Sunday. */
const PARTS: Record<string, (time: DateTime) => number> = {
  getFullYear: (time) => time.year,
  getMonth: (time) => time.month - 1,
  getDate: (time) => time.day,
  getDayOfMonth: (time) => time.day - 1,
  getDayOfWeek: (time) => time.weekday % 7,
  getDayOfYear: (time) => time.ordinal - 1,
  getHours: (time) => time.hour,
  getMinutes: (time) => time.minute,
  getSeconds: (time) => time.second,
};

const inZone = (ms: number, zone: string) =>
  DateTime.fromMillis(ms, { zone: zone.replace(/^([+-]?)(?=\d\d:\d\d$)/, (_, sign) => `UTC${sign || "+"}`) });

/** Luxon also knows these, for whatever zone the server happens to be in. */
const isZone = (zone: string) => !/^(?:local|system|default)$/i.test(zone) && inZone(0, zone).isValid;

export const clockFunctions = [
  celFunc("@part_of_time", [objectType(TimestampSchema), STRING, STRING], INT, (time, part, zone) => {
    if (!isZone(zone)) throw new Error(`there is no time zone "${zone}"`);
    return BigInt(PARTS[part]?.(inZone(timestampMs(time.message), zone)) ?? 0);
  }),
];

function timeCall({ exprKind: node }: Expr) {
  const isPart = node.case === "callExpr" && Object.hasOwn(PARTS, node.value.function);
  return isPart && node.value.target
    ? { part: node.value.function, time: node.value.target, zone: node.value.args[0] }
    : null;
}

/** Rewrites a condition in place to call `clockFunctions`. */
export function readClockInZone(condition: Expr): Expr {
  for (const expr of partsOf(condition)) {
    const { part, time, zone } = timeCall(expr) ?? {};
    if (time && zone) expr.exprKind = call("@part_of_time", time, parse(JSON.stringify(part)).expr, zone).exprKind;
  }
  return condition;
}

/** Why this part of a new condition would read the time wrongly. */
export function clockFault(expr: Expr): string | null {
  const { part, time, zone } = timeCall(expr) ?? {};
  const name = zone && constantOf(zone);
  if (name?.case === "stringValue" && !isZone(name.value))
    return `There is no time zone "${name.value}". Use a name such as Europe/Paris`;
  const isNow = time?.exprKind.case === "identExpr" && time.exprKind.value.name === "now";
  return isNow && !zone ? `Name the time zone, as in now.${part}("Europe/Paris")` : null;
}
