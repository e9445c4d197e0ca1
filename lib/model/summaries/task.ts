import { z } from "zod";
import type { Concern, DecisionType, Issue, Kind, Level } from "@/db/types";
import { valueAt } from "@/lib/base/json/pointer";
import { stringifyJson } from "@/lib/base/json/stringify";
import { isObject, type Json, type JsonObject } from "@/lib/base/json/value";
import { MAX_ID_LENGTH } from "@/lib/base/limits";
import { contextOf, guidanceText } from "@/lib/model/context";
import { CALL_ROOM, DESCRIPTION_ROOM, fit } from "@/lib/model/fit";
import { checkProse, checkRepeats } from "@/lib/model/grounding/check";
import { factsOf } from "@/lib/model/grounding/facts";
import { droppedGoals } from "@/lib/model/grounding/goals";
import { hasName } from "@/lib/model/grounding/inventions";
import type { ModelTask } from "@/lib/model/task";
import { scalarText } from "@/lib/payloads/fields/spelling";
import { traitsOf } from "@/lib/payloads/kinds";
import type { Guidance } from "@/lib/policy/types";
import { summaryPrompt } from "@/prompts/summary";
import { concernsIn } from "./concerns";
import { quotablesOf } from "./quotations";
import type { SummaryParts, SummaryReply } from "./types";

export interface SummaryInput {
  kind: Kind;
  /** Masked, with the current arguments in place. */
  payload: JsonObject;
  risk: Level;
  toolDescription: string | null;
  allowedDecisions: readonly DecisionType[];
  guidance?: Guidance[];
  /** The arguments are not those that the payload's preview describes. */
  isEdited?: boolean;
}

export interface SummaryTask extends ModelTask<SummaryReply> {
  /** The concerns of a valid reply that pass their checks, each with the passage that it quotes, and how many do not. */
  concernsOf(reply: SummaryReply): { concerns: Concern[]; unverified: number };
}

const MAX_PART_LENGTH = 500;

/** Code adds this to the summary, so it does not rest on the model. */
export const PARTIAL_CALL = "The model saw only a part of this long call, so read all of it.";

const LABELS: [part: keyof SummaryParts, label: string][] = [
  ["asked", "What is asked"],
  ["why", "Why"],
  ["will_happen", "What will happen"],
  ["undo", "Can it be undone"],
  ["check", "What to check"],
];

const flat = (text: string) => text.replace(/\s+/g, " ").trim();

/** One line for each part and each concern. None has line breaks of its own, so it cannot pose as another. */
export const summaryText = (parts: SummaryParts, concerns: Concern[] = []): string =>
  [
    ...LABELS.map(([part, label]) => `${label}: ${flat(parts[part])}`),
    ...concerns.map(({ text, excerpt }) => `Concern: ${flat(text)} (“${flat(excerpt[1])}”)`),
  ].join("\n");

// Lengths are left to `check`: not every provider's strict mode takes them in a schema.
const written = z.object({
  asked: z.string(),
  why: z.string(),
  will_happen: z.string(),
  undo: z.string(),
  check: z.string(),
  concerns: z.object({ quote: z.string(), concern: z.string() }).array(),
});

/** Strict modes need every field to be required, and a model with no schema to follow leaves an empty list out. */
const schema = z.preprocess((reply) => (typeof reply === "object" ? { concerns: [], ...reply } : reply), written);

const ownWords = (asked: string) => asked.replace(`${PARTIAL_CALL} `, "");
const partialSchema = schema.overwrite((parts) => ({ ...parts, asked: `${PARTIAL_CALL} ${ownWords(parts.asked)}` }));

function toolOf(input: SummaryInput): string {
  const { toolPath } = traitsOf(input);
  const name = toolPath && scalarText(valueAt(input.payload, toolPath));
  return name && name.length <= MAX_ID_LENGTH ? name : "";
}

const MIN_ASKED_LENGTH = 12;

/** Small models fill the parts with a bare name, a bare yes, or one line over and over. The template is better. */
function checkSubstance(parts: SummaryParts, tool: string): Issue[] {
  const issues = checkRepeats(parts);
  if (flat(parts.asked.replace(tool, "")).length < MIN_ASKED_LENGTH || /\bwith\W*$/.test(parts.asked)) {
    issues.push({ pointer: "/asked", detail: "Write a full sentence, with the values that matter." });
  }
  if (/^\W*(yes|true)\W*$/i.test(parts.undo)) {
    issues.push({ pointer: "/undo", detail: "Say how it can be undone, or that the data does not tell." });
  }
  return issues;
}

export function summaryTask(input: SummaryInput): SummaryTask {
  const { kind, risk, allowedDecisions, guidance = [] } = input;
  const payload = new Map(input.payload);
  if (input.isEdited) payload.delete("preview");
  const { runsTool, handsOnState } = traitsOf(input);
  const tool = toolOf(input);
  const proposed = valueAt(payload, ["pending_action", "arguments"]);
  const whole = runsTool && isObject(proposed) ? { tool, arguments: proposed } : null;
  const args = whole && fit(whole.arguments, CALL_ROOM);
  const call = args && new Map<string, Json>().set("tool", tool).set("arguments", args.value);
  const callTrimmed = args?.trimmed ?? false;
  const record = contextOf(kind, payload, whole);
  const description = fit(input.toolDescription, DESCRIPTION_ROOM);
  const checklist = guidanceText(guidance);
  const facts = factsOf(call, record.value, description.value, tool, [...allowedDecisions], checklist);
  const rules = { facts, risk, maxLength: MAX_PART_LENGTH + tool.length };
  const concerns = concernsIn(quotablesOf(guidance, call, payload, record.content), rules);

  function check({ concerns: raised, ...output }: SummaryReply, isLast = false): Issue[] {
    const parts = { ...output, asked: ownWords(output.asked) };
    const issues = LABELS.flatMap(([part]) => checkProse(`/${part}`, parts[part], rules));
    // One bad concern is worth a repair, but not the loss of the summary and of the other concerns.
    issues.push(...checkSubstance(parts, tool), ...(isLast ? [] : concerns.check(raised)));
    const inAsked = (detail: string) => issues.push({ pointer: "/asked", detail });
    if (tool && !hasName(flat(parts.asked).toLowerCase(), flat(tool).toLowerCase())) {
      inAsked(`Give the tool's exact name: ${JSON.stringify(tool)}.`);
    }
    if (handsOnState) droppedGoals(Object.values(parts).join("\n"), payload).forEach(inAsked);
    for (const part of callTrimmed ? (["asked", "will_happen"] as const) : []) {
      const [word] = /\b(only|just|merely|nothing (else|but|more))\b(?! (a )?part)/i.exec(parts[part]) ?? [];
      if (word) issues.push({ pointer: `/${part}`, detail: `You saw a part of the call, so leave out “${word}”.` });
    }
    return issues;
  }

  return {
    prompt: { name: summaryPrompt.name, version: summaryPrompt.version },
    system: summaryPrompt.system,
    user: summaryPrompt.fill({
      kind,
      risk,
      allowedDecisions,
      call: call && stringifyJson(call),
      plainTool: call && /^[\w.:-]{1,40}$/.test(tool) ? tool : null,
      callTrimmed,
      toolDescription: description.value ? stringifyJson(description.value) : null,
      record: stringifyJson(record.value),
      guidance: checklist,
    }),
    trimmed: callTrimmed || record.trimmed || description.trimmed,
    schema: callTrimmed ? partialSchema : schema,
    maxOutputTokens: 1200,
    check,
    concernsOf: (reply) => concerns.resolve(reply.concerns),
  };
}
