import { KINDS, type Kind } from "@/db/types";
import { Refusal } from "@/lib/base/errors";
import type { JsonObject } from "@/lib/base/json/value";
import { fold, spellingsOf, wordOf } from "@/lib/payloads/fields/spelling";

/** The kinds that `handoff_type` calls by another name. */
const HANDOFF_TYPES: Partial<Record<Kind, string>> = { clarification: "clarification_request" };

const NAMES = new Map(KINDS.flatMap((kind) => [kind, HANDOFF_TYPES[kind] ?? kind].map((name) => [fold(name), kind])));

export const unknownKind = (cause: string) =>
  new Refusal(
    "unknown_kind",
    `${cause} Post one JSON object with "kind" set to one of ${KINDS.join(", ")}, or with a "pending_action".`,
  );

/** Finds the kind, and spells it properly in the payload. A kind that is named but unknown is never guessed at. */
export function detectKind(payload: JsonObject): Kind {
  let kind: Kind | undefined;
  let unknown: string | undefined;
  for (const field of ["kind", "handoff_type"]) {
    const spellings = spellingsOf(payload, field);
    const named = new Set(spellings.map(([, value]) => NAMES.get(wordOf(value))));
    if (named.size > 1) throw unknownKind(`The payload gives "${field}" twice, with different values.`);
    const [found] = named;
    if (named.size && !found) unknown ??= field;
    if (!found) continue;
    kind ??= found;
    const proper = (field === "handoff_type" && HANDOFF_TYPES[found]) || found;
    for (const [key] of spellings) payload.set(key, proper);
  }
  if (kind) return kind;
  if (unknown) throw unknownKind(`The payload's "${unknown}" names no kind of review.`);
  if (spellingsOf(payload, "snapshot_version").length) return "snapshot";
  if (spellingsOf(payload, "pending_action").length) return "checkpoint";
  throw unknownKind("The payload does not say what kind of review it is.");
}
