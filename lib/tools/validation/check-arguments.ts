import type { Issue, JsonText } from "@/db/types";
import type { JsonObject } from "@/lib/base/json/value";
import { truncate } from "@/lib/base/text";
import { type LoadedSchema, loadSchema, whyUnreadable } from "./load-schema";
import { spend } from "./size";
import { type Judge, type Survey, surveyArguments } from "./survey";
import { isTimeout, withTimeLimit } from "./time-limit";
import { FREE_MS, withinShare } from "./time-share";
import { compileValidator } from "./validator";

/** What one schema says of a call's arguments. */
export interface Check extends Survey {
  /** Where they break the schema. Empty if the check could not be made. */
  issues: Issue[];
  unchecked: string | null;
}

const CANNOT_TELL: Judge = { fits: () => undefined, matches: () => false };
const AMBIGUOUS = "The schema gives more than one answer for the default of an argument that was left out.";
const QUICK_WORK = 1_000_000;

/**
 * Without references, patterns or choices, each part of a schema meets each part of the arguments once at most, and
 * nothing more is compiled. Small ones then need no timer, whose thread costs more than the check.
 */
const isSurelyQuick = (args: JsonObject, text: JsonText): boolean =>
  !/[rR]ef"|"pattern|"format"|[oO]f"|"if"|"type":\[[^\]]*\{/.test(text) && spend(args, QUICK_WORK / text.length) >= 0;

function explainFailure(error: unknown): string {
  if (isTimeout(error)) return "Checking the arguments against the schema took too long.";
  if (error instanceof RangeError) return "The schema's references or defaults multiply without end.";
  return `The schema cannot be used. ${truncate((error as Error).message, 300)}.`;
}

function checkInFull(args: JsonObject, text: JsonText, loaded: LoadedSchema, limitMs: number, checkMs: number): Check {
  // A validator that was stopped part-way cannot be trusted, since its patterns keep caches.
  const discard = () => delete loaded.validator;
  const validator = () => (loaded.validator ??= compileValidator(loaded.schema));
  if (!loaded.validator) withTimeLimit(limitMs, validator, discard);

  function check(): Check {
    const { issues, missedFormat, judge } = validator()(args);
    const survey = surveyArguments(args, loaded.schema, issues.length ? CANNOT_TELL : judge);
    if (missedFormat)
      return {
        ...survey,
        issues,
        unchecked: `An argument does not look like the ${missedFormat} that the schema asks for.`,
      };
    return { ...survey, issues, unchecked: survey.ambiguous ? AMBIGUOUS : null };
  }
  return isSurelyQuick(args, text) ? check() : withTimeLimit(checkMs, check, discard);
}

/** The defaults that are certain even so are still filled in, so that a deny rule sees them. */
function leaveUnchecked(args: JsonObject, schema: JsonObject, unchecked: string): Check {
  try {
    return { ...withTimeLimit(FREE_MS, () => surveyArguments(args, schema, CANNOT_TELL)), issues: [], unchecked };
  } catch {
    return { effective: args, defaults: [], unlisted: [], ambiguous: false, issues: [], unchecked };
  }
}

function checkOne(args: JsonObject, text: JsonText, payer: string, schemaCount: number): Check {
  const loaded = loadSchema(text);
  const unreadable = whyUnreadable(loaded);
  if (unreadable) return leaveUnchecked(args, loaded.schema, unreadable);
  try {
    return withinShare(payer, (limitMs) =>
      checkInFull(args, text, loaded, limitMs, Math.max(FREE_MS, Math.ceil(limitMs / schemaCount))),
    );
  } catch (error) {
    return leaveUnchecked(args, loaded.schema, explainFailure(error));
  }
}

/**
 * One check for each schema, within one time limit. A check that cannot be made or cannot finish is neither a pass nor
 * a refusal: it is `unchecked`. The time counts towards the share of `agent`, or else towards that of the schema.
 */
export const checkArguments = (args: JsonObject, schemas: JsonText[], agent?: string): Check[] =>
  schemas.map((text) => checkOne(args, text, agent ?? text, schemas.length));
