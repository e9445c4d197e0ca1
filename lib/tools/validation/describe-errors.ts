import type { ErrorObject } from "ajv";
import type { Issue } from "@/db/types";
import { toPointer } from "@/lib/base/json/pointer";
import { plural, truncate } from "@/lib/base/text";

const MAX_ISSUES = 20;
const MAX_ERRORS_READ = 500;
const TYPES: Record<string, string> = {
  string: "text",
  number: "a number",
  integer: "a whole number",
  boolean: "true or false",
  object: "an object",
  array: "a list",
};
const COMPARISONS: Record<string, string> = { ">=": "at least", "<=": "at most", ">": "more than", "<": "less than" };

const mustBe = (types: string[]) => `Must be ${[...new Set(types)].map((type) => TYPES[type] ?? type).join(" or ")}`;

/** Quotes the schema and never the value, which may be a secret. */
function detailOf({ keyword, params, schema, message = "is not allowed" }: ErrorObject): string {
  switch (keyword) {
    case "required":
      return "Required";
    case "dependentRequired":
      return `Required when ${params.property} is given`;
    case "additionalProperties":
    case "unevaluatedProperties":
      return "Unknown field";
    case "propertyNames":
      return "Not an allowed name for a field";
    case "type":
      return mustBe([params.type].flat());
    case "enum":
      return `Must be one of ${params.allowedValues.map((value: unknown) => JSON.stringify(value)).join(", ")}`;
    case "const":
      return "Must be the one value that the schema allows";
    case "minimum":
    case "maximum":
    case "exclusiveMinimum":
    case "exclusiveMaximum":
      return `Must be ${COMPARISONS[params.comparison]} ${params.limit}`;
    case "multipleOf":
      return `Must be a multiple of ${schema}`;
    case "minLength":
      return `Must have at least ${plural(params.limit, "character")}`;
    case "maxLength":
      return `Must have at most ${plural(params.limit, "character")}`;
    case "minItems":
      return `Must have at least ${plural(params.limit, "item")}`;
    case "maxItems":
    case "items":
      return `Must have at most ${plural(params.limit, "item")}`;
    case "uniqueItems":
      return "Must not repeat an item";
    case "pattern":
      return `Must match the pattern ${params.pattern}`;
    case "anyOf":
    case "oneOf":
      return params.passingSchemas ? "Fits more than one of the allowed forms" : "Fits none of the allowed forms";
    case "not":
    case "false schema":
      return "Not allowed";
    default:
      return message.charAt(0).toUpperCase() + message.slice(1);
  }
}

/** Ajv reports every branch of a failed choice. Keep the one branch that was meant, if the type tells which. */
function foldChoices(errors: ErrorObject[]): ErrorObject[] {
  const folded: ErrorObject[] = [];
  for (const error of errors) {
    const { keyword, instancePath, schema, params } = error;
    if ((keyword !== "anyOf" && keyword !== "oneOf") || !Array.isArray(schema)) {
      folded.push(error);
      continue;
    }
    const start = folded.findLastIndex((other) => !`${other.instancePath}/`.startsWith(`${instancePath}/`)) + 1;
    const branches = folded.splice(start);
    const wrongType = branches.filter((other) => other.keyword === "type" && other.instancePath === instancePath);
    if (params.passingSchemas || wrongType.length < schema.length - 1) folded.push(error);
    else if (wrongType.length < schema.length) folded.push(...branches.filter((other) => !wrongType.includes(other)));
    else folded.push({ ...error, keyword: "type", params: { type: wrongType.flatMap((other) => other.params.type) } });
  }
  return folded;
}

function pointerOf({ instancePath, params }: ErrorObject): string {
  const field =
    params.missingProperty ?? params.additionalProperty ?? params.unevaluatedProperty ?? params.propertyName;
  return field === undefined ? instancePath : instancePath + toPointer([field]);
}

/** At least one issue, each in a plain sentence. */
export function describeErrors(errors: ErrorObject[]): Issue[] {
  const issues = new Map<string, Issue>();
  for (const error of foldChoices(errors.slice(0, MAX_ERRORS_READ))) {
    if (error.keyword === "if" || error.propertyName !== undefined) continue;
    const issue = { pointer: pointerOf(error), detail: truncate(detailOf(error), 300) };
    if (issues.set(`${issue.pointer} ${issue.detail}`, issue).size === MAX_ISSUES) break;
  }
  return issues.size ? [...issues.values()] : [{ pointer: "", detail: "Does not fit the schema" }];
}
