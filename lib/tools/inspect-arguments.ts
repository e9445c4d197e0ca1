import type { JsonText } from "@/db/types";
import { parseStored } from "@/lib/json/parse";
import { toPath, valueAt } from "@/lib/json/pointer";
import { isSame, type JsonObject } from "@/lib/json/value";
import { readSchema } from "./read-schema";
import { surveyArguments } from "./survey";

/** What a call's schemas say of its arguments. Rules and operators go by this; the tool gets the arguments as sent. */
export interface Inspection {
  /** The arguments with the defaults filled in, at any depth. */
  effective: JsonObject;
  /** Pointers to the defaults in `effective`. */
  defaults: string[];
  /** Pointers to the arguments that a schema neither lists nor expressly permits. */
  unlisted: string[];
  /** Why the arguments could not be checked against a schema. It quotes no argument. */
  unchecked: string | null;
}

function inspect(args: JsonObject, text: JsonText): Inspection {
  try {
    const { schema, faults } = readSchema(parseStored(text));
    const { ambiguous, ...found } = surveyArguments(args, schema, { fits: () => undefined, matches: () => false });
    return { ...found, unchecked: faults.length || ambiguous ? "The tool's schema cannot be read." : null };
  } catch {
    return { effective: args, defaults: [], unlisted: [], unchecked: "The tool's schema is too complex." };
  }
}

/** `schemas` has the registered one first. Only the first supplies defaults, and each can mark the call. */
export function inspectArguments(args: JsonObject, schemas: JsonText[]): Inspection {
  const all = schemas.map((text) => inspect(args, text));
  const { effective, defaults } = all[0] ?? { effective: args, defaults: [] };
  const disagree = all.some((other) =>
    other.defaults.map(toPath).some((path) => !isSame(valueAt(other.effective, path), valueAt(effective, path))),
  );
  return {
    effective,
    defaults,
    unlisted: [...new Set(all.flatMap(({ unlisted }) => unlisted))],
    unchecked:
      all.find(({ unchecked }) => unchecked)?.unchecked ??
      (disagree ? "The posted schema gives a default that the registered schema does not." : null),
  };
}
