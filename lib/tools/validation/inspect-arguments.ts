import type { JsonText } from "@/db/types";
import { toPath, valueAt } from "@/lib/base/json/pointer";
import { isSame, type JsonObject } from "@/lib/base/json/value";
import { type Check, checkArguments } from "./check-arguments";

/** What a call's schemas say of its arguments. Rules and operators go by this; the tool gets the arguments as sent. */
export interface Inspection {
  /** The arguments with the defaults filled in, at any depth. */
  effective: JsonObject;
  /** Pointers to the defaults in `effective`. */
  defaults: string[];
  /** Pointers to the arguments that a schema neither lists nor expressly permits: the first thousand for each. */
  unlisted: string[];
  /** Why the arguments could not be checked against a schema. It quotes no argument. */
  unchecked: string | null;
}

const givesOtherDefault = (check: Check, effective: JsonObject): boolean =>
  check.defaults.map(toPath).some((path) => !isSame(valueAt(check.effective, path), valueAt(effective, path)));

/** The registered schema's check comes first. It alone supplies defaults, so a posted schema can only add marks. */
export function combineChecks(args: JsonObject, checks: Check[]): Inspection {
  const { effective, defaults } = checks[0] ?? { effective: args, defaults: [] };
  const reasons = checks.map((check, index) => {
    if (check.issues.length) return "The arguments do not fit the tool's present schema.";
    if (check.unchecked || index === 0 || !givesOtherDefault(check, effective)) return check.unchecked;
    return "The posted schema gives a default that the registered schema does not.";
  });
  return {
    effective,
    defaults,
    unlisted: [...new Set(checks.flatMap(({ unlisted }) => unlisted))],
    unchecked: reasons.find((reason) => reason !== null) ?? null,
  };
}

/** For a call that is stored already, so nothing refuses it. `schemas` has the registered one first. */
export const inspectArguments = (args: JsonObject, schemas: JsonText[]): Inspection =>
  combineChecks(args, checkArguments(args, schemas));
