import { valueAt } from "@/lib/base/json/pointer";
import type { Json, JsonObject } from "@/lib/base/json/value";
import { type Findings, MAX_ITEMS } from "@/lib/payloads/fields/findings";
import { isBlank } from "@/lib/payloads/fields/read-fields";
import { scalarText } from "@/lib/payloads/fields/spelling";
import { named } from "@/lib/payloads/fields/wording";

/** The lists whose items have ids, with the field that holds the id. */
export const ID_FIELDS = {
  active_goals: "goal_id",
  partial_results: "result_id",
  pending_actions: "action_id",
  unresolved_dependencies: "dependency_id",
} as const;

/** Each readable id in one field of a list's items, with its pointer. */
function* idsAt(payload: JsonObject, list: string, field: string): Generator<[pointer: string, id: string]> {
  const items = payload.get(list);
  for (const [index, item] of Array.isArray(items) && items.length <= MAX_ITEMS ? items.entries() : []) {
    const value = valueAt(item, [field]) ?? null;
    const entries: [string, Json][] = Array.isArray(value) ? value.map((id, at) => [`/${at}`, id]) : [["", value]];
    for (const [suffix, entry] of entries) {
      const id = scalarText(entry);
      if (id !== undefined && !isBlank(id)) yield [`/${list}/${index}/${field}${suffix}`, id];
    }
  }
}

/** A receiver acts on a snapshot without asking, so it has to be whole and to refer only to what it holds. */
export function checkSnapshot(payload: JsonObject, findings: Findings): void {
  const unique = (list: keyof typeof ID_FIELDS) => {
    const ids = new Set<string>();
    for (const [pointer, id] of idsAt(payload, list, ID_FIELDS[list])) {
      if (ids.has(id)) findings.flaw(pointer, `The id ${named(id)} is used twice`);
      ids.add(id);
    }
    return ids;
  };
  const resolve = (list: string, field: string, noun: string, ...known: Set<string>[]) => {
    for (const [pointer, id] of idsAt(payload, list, field)) {
      if (!known.some((ids) => ids.has(id))) findings.flaw(pointer, `There is no ${noun} with the id ${named(id)}`);
    }
  };

  const goals = unique("active_goals");
  const actions = unique("pending_actions");
  unique("partial_results");
  resolve("active_goals", "blocked_by", "goal", goals, unique("unresolved_dependencies"));
  resolve("pending_actions", "depends_on", "action", actions);
  resolve("unresolved_dependencies", "blocking_goals", "goal", goals);
  resolve("errors_and_warnings", "related_action_id", "action", actions);

  // The shorter spelling, which has `session_metadata`, does without these two lists.
  for (const list of payload.has("session_metadata") ? [] : ["unresolved_dependencies", "errors_and_warnings"]) {
    if (!payload.has(list)) findings.flaw(`/${list}`, "Required");
  }
}
