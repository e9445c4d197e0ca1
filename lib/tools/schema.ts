import type { Issue } from "@/db/types";
import { stringifyJson } from "@/lib/json/stringify";
import type { Json } from "@/lib/json/value";
import { compileSchema } from "./compile";

/** Why a schema cannot be used, with pointers into it. Empty when it can. */
export function checkSchema(schema: Json): Issue[] {
  const compiled = compileSchema(stringifyJson(schema));
  return "issues" in compiled ? compiled.issues : [];
}
