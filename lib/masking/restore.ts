import type { Issue } from "@/db/types";
import { refuseFields } from "@/lib/base/errors";
import { toPointer, valueAt } from "@/lib/base/json/pointer";
import { isObject, isSame, type Json, type JsonObject } from "@/lib/base/json/value";
import type { Masked } from "./mask";
import { MASK } from "./types";

type Path = (string | number)[];

const MAX_ISSUES = 20;
const MAX_PATHS = 1000;
const LONGEST_PATH = 1000;
/** What is left of a mask after a slip of the delete key. */
const MASK_REMNANT = MASK.slice(0, 2);
const CHANGED = "Part of this value is hidden. Leave it exactly as it was, or type all of it, the secret included";
const MOVED = "A mask keeps its secret only in its original place. Put it back, or type the real value here";

const isWholeMask = (text: string): boolean => text.startsWith(MASK) && /^(?:#[\d.]+)?$/.test(text.slice(MASK.length));

/**
 * Puts stored secrets back where an edit left their masks in place. `views` are the masked forms of `stored` that the
 * user may have read, the page's first. A mask anywhere else is refused, so an agent never receives one.
 */
export function restoreMasks(edited: JsonObject, stored: JsonObject, views: Json[]): JsonObject {
  const issues: Issue[] = [];

  function refuse(path: Path, detail: string): void {
    if (issues.length < MAX_ISSUES) issues.push({ pointer: toPointer(path), detail });
  }

  function restoreFields(object: JsonObject, path: Path): JsonObject {
    const restored: JsonObject = new Map();
    for (const [key, item] of object) {
      const at = [...path, key];
      if (key.includes(MASK) && valueAt(stored, at) === undefined) refuse(at, "A field's name cannot hold a mask");
      restored.set(key, restore(item, at));
    }
    return restored;
  }

  function restore(value: Json, path: Path): Json {
    if (isObject(value)) return restoreFields(value, path);
    if (Array.isArray(value)) return value.map((item, index) => restore(item, [...path, index]));
    if (typeof value !== "string" || !value.includes(MASK_REMNANT)) return value;
    const was = valueAt(stored, path);
    const seen = views.map((view) => valueAt(view, path));
    if (was !== undefined && (value === was || seen.includes(value))) return was;
    const wasMasked = seen.some((shown) => typeof shown === "string" && shown !== was);
    if (wasMasked || value.includes(MASK)) {
      refuse(path, wasMasked && !isWholeMask(value) ? CHANGED : MOVED);
    }
    return value;
  }

  const value = restoreFields(edited, []);
  if (issues.length) throw refuseFields("invalid_arguments", "The arguments hold a mask that cannot be kept", issues);
  return value;
}

/**
 * Hides in `masked` what `earlier` hid, wherever the value is still the same. So an edit that removes the reason for
 * a mask, such as the name beside it, does not uncover the secret.
 */
export function keepMasks(whole: Json, masked: Masked, earlier: { whole: Json; masked: Json }): Masked {
  const paths = new Set(masked.paths);

  function keep(value: Json | undefined, shown: Json, was: Json | undefined, seen: Json | undefined, at: string): Json {
    if (was === undefined || seen === undefined || was === seen) return shown;
    const member = (item: Json, key: string | number) =>
      keep(valueAt(value, [key]), item, valueAt(was, [key]), valueAt(seen, [key]), at + toPointer([key]));
    if (isObject(shown)) return new Map([...shown].map(([key, item]) => [key, member(item, key)]));
    if (Array.isArray(shown)) return shown.map(member);
    const hidesMore = isSame(value, shown) || (typeof seen === "string" && isWholeMask(seen));
    if (isSame(was, seen) || !isSame(value, was) || !hidesMore) return shown;
    if (paths.size < MAX_PATHS && at.length <= LONGEST_PATH) paths.add(at);
    return seen;
  }

  const value = keep(whole, masked.value, earlier.whole, earlier.masked, "");
  return { value, paths: [...paths], secrets: masked.secrets };
}
