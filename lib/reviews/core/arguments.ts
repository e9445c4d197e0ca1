import type { Queryable } from "@/db/client";
import { digest } from "@/lib/base/digest";
import { refuseFields } from "@/lib/base/errors";
import { changedPaths } from "@/lib/base/json/diff";
import { parseStored } from "@/lib/base/json/parse";
import { toPointer, valueAt } from "@/lib/base/json/pointer";
import { stringifyJson } from "@/lib/base/json/stringify";
import { isObject, type Json, type JsonObject } from "@/lib/base/json/value";
import type { StoredReview } from "@/lib/reviews/store/read-review";
import { unmasked } from "@/lib/reviews/store/secrets";
import type { Change, JsonText } from "@/lib/reviews/types";
import { findTool } from "@/lib/tools/find";
import { checkArguments } from "@/lib/tools/validation/check-arguments";
import { combineChecks, type Inspection } from "@/lib/tools/validation/inspect-arguments";

/** Where a checkpoint's payload keeps the proposed arguments. */
export const PROPOSAL_PATH = ["pending_action", "arguments"];

export function asObject(value: Json | undefined): JsonObject {
  if (!isObject(value)) throw new Error("A stored value that must be an object is not one.");
  return value;
}

export const parseObject = (text: JsonText | null): JsonObject => asObject(parseStored(text ?? "null"));

export const proposalOf = (payload: JsonObject): JsonObject => asObject(valueAt(payload, PROPOSAL_PATH));

/** Identifies a call's arguments exactly: one other digit or another order of keys gives another digest. */
export const digestOfArguments = (text: JsonText): string => digest(text);

/** False once an edit has changed the call. `current` is the digest of its arguments, if an edit is about to. */
export const isAsProposed = ({ row, payload }: StoredReview, current = row.argumentsDigest): boolean =>
  digestOfArguments(stringifyJson(proposalOf(parseObject(unmasked(payload.payload))))) === current;

/** Arguments must fit every schema there is. `post` names the agent whose post holds them, and where it does. */
export function requireValidArguments(
  args: JsonObject,
  schemas: JsonText[],
  post?: { agent: string; at: string },
): Inspection {
  const checks = checkArguments(args, schemas, post?.agent);
  for (const { issues } of checks) {
    const errors = issues.map((issue) => ({ ...issue, pointer: (post?.at ?? "") + issue.pointer }));
    if (errors.length) throw refuseFields("invalid_arguments", "The arguments do not fit the tool's schema", errors);
  }
  return combineChecks(args, checks);
}

export const schemasOf = (...texts: (JsonText | null | undefined)[]): JsonText[] =>
  [...new Set(texts)].filter((text) => typeof text === "string");

/** The schemas that a review's arguments must fit now: the registered one and the posted one. */
export async function currentSchemas(db: Queryable, { row, payload }: StoredReview): Promise<JsonText[]> {
  if (row.tool === null) return [];
  return schemasOf((await findTool(db, row.agent, row.tool)).tool?.inputSchema, payload.inputSchema);
}

/** Compares the real values and reports the masked ones, so that a changed secret shows as changed. */
export function maskedChanges(before: { whole: Json; masked: Json }, after: { whole: Json; masked: Json }): Change[] {
  const shown = (masked: Json, path: (string | number)[]) => {
    const value = valueAt(masked, path);
    return value === undefined ? null : stringifyJson(value);
  };
  return changedPaths(before.whole, after.whole).map((path) => ({
    pointer: toPointer(path),
    before: shown(before.masked, path),
    after: shown(after.masked, path),
  }));
}
