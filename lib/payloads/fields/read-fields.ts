import { z } from "zod";
import type { JsonText } from "@/db/types";
import { parseDuration } from "@/lib/base/duration";
import { stringifyJson } from "@/lib/base/json/stringify";
import { isNumber, type Json } from "@/lib/base/json/value";
import { MAX_ID_LENGTH } from "@/lib/base/limits";
import { parseDate } from "./dates";
import { type Findings, MAX_LOOSE_DATES } from "./findings";
import { fold, scalarText, unquote, wordOf } from "./spelling";

/** A value as it is stored, and as code and views use it. */
export type Read<T> = [normalised: Json, value: T];

/** One place in a payload format: its documented shape, and how it is read from whatever was posted there. */
export interface Field<T> {
  schema: z.ZodType;
  /** Completes "Expected …". */
  expected: string;
  /** Stands in when the field is missing or unreadable. */
  absent: T;
  required?: boolean;
  /** Undefined if it is unreadable. Reading a normalised value again changes nothing. */
  read(posted: Json, pointer: string, findings: Findings): Read<T> | undefined;
}
export type ValueOf<F> = F extends Field<infer T> ? T : never;

export const required = <T>(field: Field<T>): Field<T> => ({ ...field, required: true });

export const isBlank = (posted: Json | undefined): boolean =>
  posted === undefined || posted === null || (typeof posted === "string" && posted.trim() === "");

function scalar<T>(schema: z.ZodType, expected: string, read: Field<T>["read"]): Field<T | null> {
  return {
    schema,
    expected,
    absent: null,
    read: (posted, pointer, findings) => (isBlank(posted) ? [posted, null] : read(posted, pointer, findings)),
  };
}

/** Prose. A list of lines will do. */
export const text = (description: string) =>
  scalar(z.string().describe(description), "text", (posted) => {
    const lines = (Array.isArray(posted) ? posted : [posted]).map(scalarText);
    return lines.includes(undefined) ? undefined : [posted, lines.join("\n")];
  });

/** An id or a name. A number stands for its digits. */
export const id = (description: string, max = MAX_ID_LENGTH) =>
  scalar(z.string().max(max).describe(description), `text or a number of at most ${max} characters`, (posted) => {
    const value = scalarText(posted);
    return value !== undefined && value.length <= max ? [posted, value] : undefined;
  });

export const email = (description: string) =>
  scalar(z.email().describe(description), "one email address", (posted) => {
    if (typeof posted !== "string" || posted.length > MAX_ID_LENGTH) return undefined;
    const address = (/^[^<>@]*<(.*)>$/.exec(posted.trim())?.[1] ?? posted).trim().toLowerCase();
    return /^[^\s\p{C}@<>,;:]+@[^\s\p{C}@<>,;:]+$/u.test(address) ? [posted, address] : undefined;
  });

function numeric(schema: z.ZodNumber, expected: string) {
  return scalar(schema, expected, (posted) => {
    const digits = scalarText(posted)?.trim() ?? "";
    if (!/^-?(0|[1-9]\d*)(\.\d+)?(e[+-]?\d+)?$/i.test(digits)) return undefined;
    return schema.safeParse(Number(digits)).success ? [{ digits }, Number(digits)] : undefined;
  });
}

export const count = (description: string) => numeric(z.int().min(0).describe(description), "a whole number");

export const between = (min: number, max: number, description: string) =>
  numeric(z.number().min(min).max(max).describe(description), `a number from ${min} to ${max}`);

export const flag = (description: string) =>
  scalar(z.boolean().describe(description), "true or false", (posted) => {
    const word = typeof posted === "boolean" ? String(posted) : wordOf(posted);
    if (["true", "yes", "1"].includes(word)) return [true, true];
    return ["false", "no", "0"].includes(word) ? [false, false] : undefined;
  });

export function oneOf<const Name extends string>(names: readonly Name[], description: string) {
  return scalar<Name>(z.enum(names).describe(description), `one of ${names.join(", ")}`, (posted) => {
    const word = wordOf(posted);
    const name = names.find((candidate) => fold(candidate) === word);
    return name && [name, name];
  });
}

const isoDate = z.iso.datetime({ offset: true });

/** A date that has one reading is stored in ISO 8601. One with no zone is stored as posted, so that none is made up. */
export const date = (description: string) =>
  scalar(
    isoDate.describe(description),
    "a date that can be read one way, such as 2026-03-31T14:00:00Z",
    (posted, pointer, findings) => {
      const spelled = scalarText(posted) ?? "";
      if (isoDate.safeParse(spelled).success) return [posted, new Date(spelled).toISOString()];
      if (!findings.admitLooseDate()) {
        findings.flaw(
          pointer,
          `Not read: a payload may hold ${MAX_LOOSE_DATES} dates that are not ISO 8601 with a zone`,
        );
        return undefined;
      }
      const read = parseDate(spelled);
      if (!read) return undefined;
      if (!read.zoned) findings.noZone(pointer);
      return [read.zoned ? read.instant.replace(".000Z", "Z") : posted, read.instant];
    },
  );

/** In milliseconds. */
export const duration = (description: string) =>
  scalar(
    z.union([z.number().positive(), z.string()]).describe(description),
    'a time above zero: seconds, "15m" or "PT15M"',
    (posted) => {
      const value = parseDuration(isNumber(posted) ? Number(posted.digits) : (scalarText(posted) ?? ""));
      return value === null ? undefined : [posted, value];
    },
  );

/** Any JSON. Its inside is the agent's, and is never touched. */
export const data = (description: string): Field<JsonText | null> =>
  scalar(z.unknown().describe(description), "JSON", (posted) => [posted, stringifyJson(posted)]);

/** Data that model APIs hand out as a JSON string. */
export function quotedData(description: string): Field<JsonText | null> {
  const field = data(description);
  return { ...field, read: (posted, pointer, findings) => field.read(unquote(posted), pointer, findings) };
}
