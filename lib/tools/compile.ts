import type { AnySchema, MissingRefError, ValidateFunction } from "ajv";
import type { Issue, JsonText } from "@/db/types";
import { bound } from "@/lib/access/bounds";
import { parseStored } from "@/lib/json/parse";
import { isObject, type Json, toPlain } from "@/lib/json/value";
import { processState } from "@/lib/runtime";
import { truncate } from "@/lib/text";
import { adaptSchema } from "./adapt-schema";
import { createCompiler, createMetaChecker, type Draft } from "./ajv";
import { describeErrors } from "./describe-errors";
import { isTimeout, withTimeLimit } from "./time-limit";

const MAX_CACHED_SCHEMAS = 1000;
const MAX_CACHED_CHARACTERS = 4 * 1024 * 1024;

type Compiled = { validate: ValidateFunction } | { issues: Issue[] };

/** Least recently used first. */
const cache = () => processState("tools.compiled", () => ({ schemas: new Map<JsonText, Compiled>(), characters: 0 }));

const unusable = (detail: string): Compiled => ({ issues: [{ pointer: "", detail }] });

/** Why compiling or running a schema threw. */
export function explainFailure(error: unknown): string {
  if (isTimeout(error)) return "The schema takes too long to check. Simplify its patterns and references";
  if (error instanceof RangeError) return "The schema's references go round in a loop without end";
  const { missingRef, message } = error as MissingRefError;
  if (missingRef === undefined) return truncate(message, 300);
  return `The reference ${truncate(missingRef, 200)} is not in this schema, and references are never fetched`;
}

/** Without a `$schema` that says which, the first draft under which the schema is valid. */
function draftsOf(schema: Json): [Draft, ...Draft[]] {
  const declared = isObject(schema) ? schema.get("$schema") : undefined;
  if (typeof declared === "string" && /draft-0\d/.test(declared)) return ["7"];
  return typeof declared === "string" && declared.includes("2020-12") ? ["2020-12"] : ["2020-12", "7"];
}

/** Made outside the time limit, since one that was stopped half-made would stay broken. */
const checker = (draft: Draft) =>
  processState(`tools.meta.${draft}`, () => {
    const made = createMetaChecker(draft);
    made.validateSchema({});
    return made;
  });

function compile(schema: Json): Compiled {
  if (!isObject(schema) && typeof schema !== "boolean") return unusable("Must be a JSON Schema object");
  const drafts = draftsOf(schema);
  drafts.forEach(checker);
  return withTimeLimit(() => {
    const plain = toPlain(adaptSchema(schema)) as AnySchema;
    const draft = drafts.find((candidate) => checker(candidate).validateSchema(plain));
    if (!draft) return { issues: describeErrors(checker(drafts[0]).errors ?? []) };
    const validate = createCompiler(draft).compile(plain);
    // A loop of references shows only when it runs.
    validate.call(new Map(), {});
    return { validate };
  });
}

export function forgetSchema(text: JsonText): void {
  if (cache().schemas.delete(text)) cache().characters -= text.length;
}

function remember(text: JsonText, compiled: Compiled): Compiled {
  forgetSchema(text);
  const state = cache();
  state.schemas.set(text, compiled);
  state.characters += text.length;
  for (const oldest of state.schemas.keys()) {
    if (state.schemas.size <= MAX_CACHED_SCHEMAS && state.characters <= MAX_CACHED_CHARACTERS) break;
    forgetSchema(oldest);
  }
  return compiled;
}

export function compileSchema(text: JsonText): Compiled {
  const maxKib = bound("schemaKib");
  if (Buffer.byteLength(text) > maxKib * 1024) return unusable(`A schema may be at most ${maxKib} KiB`);
  try {
    return remember(text, cache().schemas.get(text) ?? compile(parseStored(text)));
  } catch (error) {
    return unusable(explainFailure(error));
  }
}
