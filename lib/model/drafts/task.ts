import type { Issue, Kind, Level } from "@/db/types";
import { stringifyJson } from "@/lib/base/json/stringify";
import type { JsonObject } from "@/lib/base/json/value";
import { MASK } from "@/lib/masking/types";
import { contextOf, guidanceText } from "@/lib/model/context";
import { checkProse, checkRepeats } from "@/lib/model/grounding/check";
import { factsOf } from "@/lib/model/grounding/facts";
import type { ModelTask } from "@/lib/model/task";
import { highest } from "@/lib/payloads/envelope";
import { fill } from "@/lib/payloads/fields/spelling";
import { kinds } from "@/lib/payloads/kinds";
import type { Guidance } from "@/lib/policy/types";
import type { Drafted } from "@/prompts/draft-replies";
import { draftingOf } from "./kinds";
import { openPlaces, without } from "./places";

export type { Drafted };

export interface DraftInput {
  kind: Kind;
  /** The payload that code built from raw context. */
  maskedPayload: JsonObject;
  risk: Level;
  guidance?: Guidance[];
}

const MAX_PROSE_LENGTH = 1_000;

/** A model may copy the mask shorter than it is. */
const hasMask = (text: string) => text.includes(MASK.slice(0, 2));

function statedPriority(kind: Kind, payload: JsonObject): Level | null {
  const { severity, urgency, handoff_priority } = kinds[kind].project(payload);
  return highest([severity, urgency, handoff_priority]);
}

export function draftTask({ kind, maskedPayload, risk, guidance = [] }: DraftInput): ModelTask<Drafted> {
  const { prompt, schema, optional, check } = draftingOf(kind);
  // Shown code's stock sentences, a model would only repeat them.
  const record = contextOf(kind, without(maskedPayload, openPlaces(kind, maskedPayload)));
  const checklist = guidanceText(guidance);
  const facts = factsOf(record.value, checklist);
  const floor = statedPriority(kind, maskedPayload) ?? risk;

  function checkText(pointer: string, text: string, mayBeEmpty: boolean): Issue[] {
    const issues = checkProse(pointer, text, { facts, risk, maxLength: MAX_PROSE_LENGTH, optional: mayBeEmpty });
    if (hasMask(text)) issues.push({ pointer, detail: `Leave out ${MASK}. Call it a hidden value.` });
    return issues;
  }

  return {
    prompt: { name: prompt.name, version: prompt.version },
    system: prompt.system,
    user: prompt.fill({ risk, record: stringifyJson(record.value), guidance: checklist }),
    trimmed: record.trimmed,
    schema: schema.overwrite((reply) => ({ ...reply, priority: highest([reply.priority, floor]) ?? floor })),
    maxOutputTokens: 700,
    check: (reply) => [
      ...Object.entries<string | string[]>(reply).flatMap(([field, prose]) =>
        typeof prose === "string"
          ? checkText(`/${field}`, prose, optional.includes(field))
          : prose.flatMap((text, index) => checkText(`/${field}/${index}`, text, false)),
      ),
      ...checkRepeats(reply),
      ...(check?.(reply, maskedPayload) ?? []),
    ],
  };
}

/**
 * Lays a draft's prose over the whole payload that code built. Facts, gating fields and the agent's own words stay.
 * `priority` is null unless it is above the one that the payload states.
 */
export function applyDraft(
  kind: Kind,
  payload: JsonObject,
  drafted: Drafted,
): { payload: JsonObject; priority: Level | null } {
  const { places } = draftingOf(kind);
  let result = payload;
  for (const path of openPlaces(kind, payload)) {
    const prose = places[path]?.(drafted, payload) ?? "";
    const text = [prose].flat().join("");
    if (!text.trim() || hasMask(text)) continue;
    result = without(result, [path]);
    fill(result, path, prose);
  }
  const stated = statedPriority(kind, payload);
  return { payload: result, priority: highest([stated, drafted.priority]) === stated ? null : drafted.priority };
}
