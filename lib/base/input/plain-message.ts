import type { z } from "zod";
import { formatCount, plural } from "@/lib/base/text";

const TYPES: Record<string, string> = {
  string: "text",
  number: "a number, written like 1200 or 12.5",
  int: "a whole number",
  boolean: "true or false",
  array: "a list",
  object: "an object",
  record: "an object",
};

const FORMATS: Record<string, string> = {
  email: "an email address",
  url: "a web address, such as https://example.com",
  guid: "an ID, such as 123e4567-e89b-42d3-a456-426614174000",
  uuid: "an ID, such as 123e4567-e89b-42d3-a456-426614174000",
  date: "a date, such as 2030-01-31",
  datetime: "a date and time, such as 2030-01-31T09:00:00Z",
};

function bound(origin: string, side: "most" | "least", limit: number | bigint, inclusive = true): string {
  const count = Number(limit);
  if (origin === "string") return `Must be at ${side} ${plural(count, "character")} long`;
  if (origin === "array") return `Must have at ${side} ${plural(count, "item")}`;
  const relation = inclusive ? `at ${side}` : side === "most" ? "less than" : "more than";
  return `Must be ${relation} ${Number.isInteger(count) ? formatCount(count) : count}`;
}

/** Zod's error map, in words for the person who filled in the field. A schema's own message comes first. */
export function plainMessage(issue: z.core.$ZodRawIssue): string {
  if (issue.input === undefined) return "Required";
  switch (issue.code) {
    case "invalid_type":
      return TYPES[issue.expected] ? `Must be ${TYPES[issue.expected]}` : "Not a valid value";
    case "too_big":
      return bound(issue.origin, "most", issue.maximum, issue.inclusive);
    case "too_small":
      return issue.input === "" ? "Required" : bound(issue.origin, "least", issue.minimum, issue.inclusive);
    case "invalid_value":
      return `Must be ${issue.values.length > 1 ? "one of: " : ""}${issue.values.map(String).join(", ")}`;
    case "invalid_format":
      return FORMATS[issue.format] ? `Must be ${FORMATS[issue.format]}` : "Not written in the expected form";
    case "invalid_union":
      return "options" in issue && Array.isArray(issue.options)
        ? `Must be one of: ${issue.options.join(", ")}`
        : "Not a valid value";
    default:
      return "Not a valid value";
  }
}
