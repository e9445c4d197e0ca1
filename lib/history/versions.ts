import type { AuditRow } from "@/lib/audit/types";
import { parseStored } from "@/lib/base/json/parse";
import { toPath, valueAt } from "@/lib/base/json/pointer";
import { stringifyJson } from "@/lib/base/json/stringify";
import { isObject } from "@/lib/base/json/value";
import { digestOfArguments, parseObject, proposalOf } from "@/lib/reviews/core/arguments";
import type { StoredReview } from "@/lib/reviews/store/read-review";
import { shownArguments, unmasked } from "@/lib/reviews/store/secrets";
import type { Change, JsonText } from "@/lib/reviews/types";
import type { ArgumentVersions } from "./types";

function withChanges(before: JsonText, changes: Change[]): JsonText {
  const root = parseStored(before);
  for (const { pointer, after } of changes) {
    const path = toPath(pointer);
    const key = path.pop();
    if (key === undefined) return after ?? before;
    const holder = valueAt(root, path);
    if (after === null) {
      if (isObject(holder)) holder.delete(key);
    } else if (isObject(holder)) holder.set(key, parseStored(after));
    else if (Array.isArray(holder) && Number(key) < holder.length) holder[Number(key)] = parseStored(after);
  }
  return stringifyJson(root);
}

const proposalIn = (payload: JsonText): JsonText => stringifyJson(proposalOf(parseObject(payload)));

/** The proposal and the present arguments are stored. A version between them follows from the changes of its edit. */
export function argumentVersions({ row, payload }: StoredReview, history: AuditRow[]): ArgumentVersions {
  const present = shownArguments(payload);
  if (present === null || row.argumentsDigest === null) return new Map();
  const proposal = proposalIn(unmasked(payload.payload));
  const versions = new Map([
    [digestOfArguments(proposal), payload.maskedPayload ? proposalIn(payload.maskedPayload) : proposal],
    [row.argumentsDigest, present],
  ]);
  for (const { action, data } of history) {
    if (action !== "review.edited" || !data.arguments_digest || versions.has(data.arguments_digest)) continue;
    const seen = versions.get(data.seen_arguments_digest ?? "");
    if (seen) versions.set(data.arguments_digest, withChanges(seen, data.changes));
  }
  return versions;
}
