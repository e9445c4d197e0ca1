import type { Issue } from "@/db/types";
import { Refusal, refuseFields } from "@/lib/errors";
import { toPath, toPointer, valueAt } from "@/lib/json/pointer";
import { isObject, isSame, type Json, type JsonObject } from "@/lib/json/value";
import { MAX_BODY_BYTES } from "@/lib/limits";
import { maskJson } from "./mask";
import { type Findings, MASK, type MaskOptions } from "./types";

const MAX_ISSUES = 20;
/** What is left of a mask after a slip of the delete key. */
const MASK_REMNANT = MASK.slice(0, 2);
const CHANGED = "Part of this value is hidden. Leave it exactly as it was, or type all of it, the secret included";
const MOVED = "A mask keeps its secret only in its original place. Put it back, or type the real value here";

/**
 * Puts stored secrets back where an edit left their masks in place. `shown` is the masked form of `stored` that the
 * user saw. A mask anywhere else is refused, so an agent never receives one.
 */
export function restoreMasks(
  edited: JsonObject,
  stored: JsonObject,
  shown: JsonObject,
): { value: JsonObject; kept: string[] } {
  const kept: string[] = [];
  const issues: Issue[] = [];
  let keptCharacters = 0;

  function refuse(pointer: string, detail: string): void {
    if (issues.length < MAX_ISSUES) issues.push({ pointer, detail });
  }

  function restoreFields(object: JsonObject, was: Json | undefined, seen: Json | undefined, at: string): JsonObject {
    const restored: JsonObject = new Map();
    for (const [key, item] of object) {
      const pointer = at + toPointer([key]);
      const [itemWas, itemSeen] = [was, seen].map((parent) => (isObject(parent) ? parent.get(key) : undefined));
      if (key.includes(MASK) && itemWas === undefined) refuse(pointer, "A field's name cannot hold a mask");
      restored.set(key, restore(item, itemWas, itemSeen, pointer));
    }
    return restored;
  }

  function restore(value: Json, was: Json | undefined, seen: Json | undefined, pointer: string): Json {
    if (isObject(value)) return restoreFields(value, was, seen, pointer);
    if (Array.isArray(value)) {
      const [listWas, listSeen] = [was, seen].map((list) => (Array.isArray(list) ? list : undefined));
      return value.map((item, i) => restore(item, listWas?.[i], listSeen?.[i], `${pointer}/${i}`));
    }
    if (typeof value !== "string" || (value === seen && value === was)) return value;
    if (value === seen && was !== undefined) {
      kept.push(pointer);
      keptCharacters += pointer.length;
      return was;
    }
    const wasMasked = typeof seen === "string" && seen !== was;
    if (value.includes(wasMasked ? MASK_REMNANT : MASK)) {
      const isWholeMask = value.startsWith(MASK) && /^(?:#[\d.]+)?$/.test(value.slice(MASK.length));
      refuse(pointer, wasMasked && !isWholeMask ? CHANGED : MOVED);
    }
    return value;
  }

  const value = restoreFields(edited, stored, shown, "");
  if (issues.length) throw refuseFields("invalid_arguments", "The arguments hold a mask that cannot be kept", issues);
  if (keptCharacters > MAX_BODY_BYTES) {
    throw new Refusal("invalid_arguments", "These arguments hold too many secrets to edit. Approve or reject them.");
  }
  return { value, kept };
}

/** Masks edited arguments afresh. What was restored stays as it was shown, even if the edit removed the reason. */
export function maskEdited(
  value: JsonObject,
  kept: string[],
  shown: JsonObject,
  { schemas, known }: MaskOptions = {},
): Findings & { value: Json } {
  // `known` hides a secret that the user pastes. It must not take from view what the call showed before the edit.
  const inView = known?.length && !isSame(maskJson(shown, { known }).value, maskJson(shown).value);
  const fresh = maskJson(value, { schemas, known: inView ? [] : known });
  if (kept.length === 0) return fresh;
  const masked = structuredClone(fresh.value);
  for (const path of kept.map(toPath)) {
    const [parent, key, seen] = [valueAt(masked, path.slice(0, -1)), path.at(-1) ?? "", valueAt(shown, path) ?? MASK];
    if (isObject(parent)) parent.set(key, seen);
    else if (Array.isArray(parent)) parent[Number(key)] = seen;
  }
  return { value: masked, paths: [...new Set([...fresh.paths, ...kept])], secrets: fresh.secrets };
}
