import type { Queryable } from "@/db/client";
import type { Caller } from "@/lib/base/actors";
import { toPath, valueAt } from "@/lib/base/json/pointer";
import { stringifyJson } from "@/lib/base/json/stringify";
import type { Json } from "@/lib/base/json/value";
import { authorize } from "@/lib/base/permissions";
import { runtime } from "@/lib/base/runtime";
import { maskForDecider, maskText } from "@/lib/masking/mask";
import { loadReview, type StoredReview } from "@/lib/reviews/store/read-review";
import { unmasked } from "@/lib/reviews/store/secrets";
import { findTool } from "@/lib/tools/find";
import type { ShownDefault, ShownInspection } from "@/lib/tools/types";
import { inspectArguments } from "@/lib/tools/validation/inspect-arguments";
import { parseObject, schemasOf } from "./arguments";
import { marksIn } from "./decider-view";
import { giveWayFor } from "./give-way-for";
import { refuseIfPurged } from "./purged";

/** The items of a list that take the same default count as one, so that a long list cannot bury the other defaults. */
function gatherDefaults(pointers: string[], effective: Json): ShownDefault[] {
  const gathered = new Map<string, ShownDefault>();
  for (const pointer of pointers) {
    const path = toPath(pointer);
    const value = stringifyJson(valueAt(effective, path) ?? null);
    const place = path.map((key, depth) => (Array.isArray(valueAt(effective, path.slice(0, depth))) ? null : key));
    const key = JSON.stringify([place, value]);
    const same = gathered.get(key);
    if (same) same.count++;
    else gathered.set(key, { pointer, value, count: 1 });
  }
  return [...gathered.values()].sort((a, b) => toPath(a.pointer).length - toPath(b.pointer).length);
}

/**
 * What the schemas say of a review's call, for the person who decides. Undefined without a call, and for a call that
 * has been released or ended under a schema that has changed since.
 */
export async function inspectReview(
  db: Queryable,
  review: StoredReview,
  argumentsText = unmasked(review.payload.arguments),
): Promise<ShownInspection | undefined> {
  const { row, payload } = review;
  if (row.tool === null || argumentsText === null) return undefined;
  const { tool } = await findTool(db, row.agent, row.tool);
  const sameSchema = row.baseline?.registered.schemaDigest === (tool?.schemaDigest ?? null);
  if (row.status !== "pending" && !sameSchema) return undefined;
  const schemas = schemasOf(tool?.inputSchema, payload.inputSchema);
  const read_only_hint = tool?.readOnlyHint ?? false;
  if (!schemas.length) return { defaults: [], unlisted: [], unchecked: null, read_only_hint };
  await giveWayFor(review, argumentsText);
  const args = parseObject(argumentsText);
  await giveWayFor(review, argumentsText);
  const { effective, defaults, unlisted, unchecked } = inspectArguments(args, schemas);
  await giveWayFor(review, argumentsText);
  const masked = defaults.length
    ? maskForDecider(effective, marksIn(tool?.inputSchema, payload.inputSchema)).value
    : effective;
  return {
    defaults: gatherDefaults(defaults, masked),
    unlisted,
    unchecked: unchecked && maskText(unchecked),
    read_only_hint,
  };
}

export async function readInspection(caller: Caller, id: string): Promise<ShownInspection | undefined> {
  authorize(caller, "review.read");
  const { db } = runtime();
  const review = await loadReview(db, caller, id);
  refuseIfPurged(review.row);
  return inspectReview(db, review);
}
