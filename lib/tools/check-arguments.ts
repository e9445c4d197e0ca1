import type { Issue, JsonText } from "@/db/types";
import { stringifyJson } from "@/lib/json/stringify";
import { type JsonObject, toPlain } from "@/lib/json/value";
import { compileSchema, explainFailure, forgetSchema } from "./compile";
import { describeErrors } from "./describe-errors";
import { withTimeLimit } from "./time-limit";

const unchecked = (reason = ""): Issue[] => [{ pointer: "", detail: `The arguments could not be checked. ${reason}` }];

/**
 * Without references or regular expressions, each part of a schema meets each part of the arguments once at most.
 * Small ones then need no timer, whose thread costs more than the check.
 */
const isSurelyQuick = (args: JsonObject, schemaText: JsonText): boolean =>
  !/[rR]ef"|"pattern|"format"/.test(schemaText) && schemaText.length * stringifyJson(args).length < 1_000_000;

/** Where the arguments break the schema. A check that cannot finish is an issue too, never a pass. */
export function checkArguments(args: JsonObject, schemaText: JsonText): Issue[] {
  const compiled = compileSchema(schemaText);
  if ("issues" in compiled) return unchecked(compiled.issues[0]?.detail);
  const { validate } = compiled;
  const plain = toPlain(args);
  try {
    const check = () => (validate.call(args, plain) ? [] : describeErrors(validate.errors ?? []));
    return isSurelyQuick(args, schemaText) ? check() : withTimeLimit(check);
  } catch (error) {
    // It was stopped part-way, so its patterns' caches cannot be trusted.
    forgetSchema(schemaText);
    return unchecked(explainFailure(error));
  } finally {
    // The errors refer to the arguments, which must not live on in the cache.
    validate.errors = null;
  }
}
