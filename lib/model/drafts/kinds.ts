import type { z } from "zod";
import type { Issue, Kind } from "@/db/types";
import { valueAt } from "@/lib/base/json/pointer";
import { type JsonObject, membersOf } from "@/lib/base/json/value";
import { droppedGoals } from "@/lib/model/grounding/goals";
import { repeatedSteps } from "@/lib/model/grounding/repeated-steps";
import { scalarText } from "@/lib/payloads/fields/spelling";
import { sentences } from "@/lib/payloads/fields/wording";
import { toolFailure } from "@/lib/payloads/kinds/tool-failure";
import type { DraftPrompt } from "@/prompts/draft";
import { clarificationPrompt } from "@/prompts/draft-clarification";
import { incompleteTaskPrompt } from "@/prompts/draft-incomplete-task";
import {
  clarificationDraft,
  type Drafted,
  incompleteTaskDraft,
  snapshotDraft,
  toolFailureDraft,
} from "@/prompts/draft-replies";
import { snapshotPrompt } from "@/prompts/draft-snapshot";
import { toolFailurePrompt } from "@/prompts/draft-tool-failure";

/** The text or list for a place in the payload. An empty one leaves the place as it is. */
export type Prose = string | string[];

interface Drafting<Reply> {
  prompt: DraftPrompt<Reply>;
  schema: z.ZodType<Reply>;
  /** The fields that may be empty. */
  optional: string[];
  /** The only places that a draft can write to, by dotted path. */
  places: Record<string, (reply: Reply, payload: JsonObject) => Prose>;
  check?(reply: Reply, payload: JsonObject): Issue[];
}

/** Parsing ties a reply to its kind's type. */
function define<Reply extends Drafted>({ schema, places, check, ...rest }: Drafting<Reply>): Drafting<Drafted> {
  const typed =
    <Result>(use: (reply: Reply, payload: JsonObject) => Result) =>
    (reply: Drafted, payload: JsonObject) =>
      use(schema.parse(reply), payload);
  return {
    ...rest,
    schema,
    places: Object.fromEntries(Object.entries(places).map(([path, write]) => [path, typed(write)])),
    check: check && typed(check),
  };
}

const MAX_ACTIONS = 3;

const DRAFTING: Record<Kind, Drafting<Drafted> | null> = {
  checkpoint: null,

  incomplete_task: define({
    prompt: incompleteTaskPrompt,
    schema: incompleteTaskDraft,
    optional: ["caveats"],
    places: {
      // Code's sentences hold facts, the count of steps and the next one, so they stay beside the model's.
      summary: (reply, payload) => sentences(reply.summary, scalarText(payload.get("summary")) ?? null),
      resume_instructions: (reply, payload) =>
        sentences(reply.resume_instructions, scalarText(payload.get("resume_instructions")) ?? null),
      "confidence_assessment.notes": (reply) => reply.caveats,
      estimated_remaining_effort: (reply) => (reply.remaining_effort === "unknown" ? "" : reply.remaining_effort),
    },
    check: (reply, payload) =>
      repeatedSteps(reply.resume_instructions, payload).map((step) => ({
        pointer: "/resume_instructions",
        detail: `“${step}” is done already. Give only the steps that remain.`,
      })),
  }),

  tool_failure: define({
    prompt: toolFailurePrompt,
    schema: toolFailureDraft,
    optional: ["where_to_look", "retry_pattern", "usable_results", "cost_of_delay"],
    places: {
      // Code's actions are always sound, and a weak model's may not be: they are added to, and never replaced.
      "operator_actions.immediate_actions": (reply, payload) => [
        ...new Set([...reply.actions, ...toolFailure.project(payload).operator_actions.immediate_actions]),
      ],
      "operator_actions.investigation_hints": (reply) => (reply.where_to_look.trim() ? [reply.where_to_look] : []),
      "retry_context.retry_log_summary": (reply, payload) =>
        membersOf(valueAt(payload, ["retry_context", "retry_log"]) ?? null).length ? reply.retry_pattern : "",
      "partial_results.usability_notes": (reply, payload) =>
        valueAt(payload, ["partial_results", "available"]) === true ? reply.usable_results : "",
      "context_for_operator.urgency_rationale": (reply) => reply.cost_of_delay,
    },
    check: ({ actions }) =>
      actions.length > 0 && actions.length <= MAX_ACTIONS
        ? []
        : [{ pointer: "/actions", detail: "List one to three actions." }],
  }),

  snapshot: define({
    prompt: snapshotPrompt,
    schema: snapshotDraft,
    optional: ["handoff_notes"],
    places: {
      state_summary: (reply) => reply.state_summary,
      // A snapshot can reach its receiver with no person in between.
      handoff_notes: (reply) => reply.handoff_notes.trim() && `A model's note, unchecked: ${reply.handoff_notes}`,
    },
    check: (reply, payload) =>
      droppedGoals(reply.state_summary, payload).map((detail) => ({ pointer: "/state_summary", detail })),
  }),

  clarification: define({
    prompt: clarificationPrompt,
    schema: clarificationDraft,
    optional: ["impact", "cost_of_delay"],
    places: {
      "clarification_needed.question": (reply) => reply.question,
      "clarification_needed.context_for_question": (reply) => reply.context,
      "clarification_needed.impact_of_choice": (reply) => reply.impact,
      urgency_justification: (reply) => reply.cost_of_delay,
    },
    check: ({ question }) =>
      /[?？؟]/.test(question) ? [] : [{ pointer: "/question", detail: "Ask a question, ending in a question mark." }],
  }),
};

export function draftingOf(kind: Kind): Drafting<Drafted> {
  const drafting = DRAFTING[kind];
  if (!drafting) throw new Error(`A ${kind} is never drafted.`);
  return drafting;
}
