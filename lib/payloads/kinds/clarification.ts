import type { JsonObject } from "@/lib/base/json/value";
import { plural } from "@/lib/base/text";
import { common, commonSpellings } from "@/lib/payloads/fields/common";
import { MAX_LABEL_LENGTH, MAX_OPTIONS, options } from "@/lib/payloads/fields/options";
import { count, data, flag, required, text, type ValueOf } from "@/lib/payloads/fields/read-fields";
import { entryOf, fill, memberOf, relocate, scalarText, unquote } from "@/lib/payloads/fields/spelling";
import { list, record } from "@/lib/payloads/fields/structures";
import { citing, inWords, listing, MAX_TITLE_LENGTH, oneLine, sentences } from "@/lib/payloads/fields/wording";
import { defineKind } from "./module";

const attempt = record(
  {
    attempt_number: count("Its number."),
    strategy: text("What was tried."),
    outcome: data("What came of it."),
    failure_reason: text("Why that was not enough."),
  },
  { short: "strategy", also: { strategy: ["action", "description"], outcome: ["result"], failure_reason: ["error"] } },
);

const format = record(
  {
    ...common,
    agent_role: text("What the agent is for."),
    original_goal: text("What the agent was asked to do."),
    clarification_needed: required(
      record({
        question: required(text("The one question that a person must answer.")),
        context_for_question: text("What they need to know to answer it."),
        candidate_interpretations: options("The possible answers. The operator can pick one."),
        impact_of_choice: text("What depends on the answer."),
      }),
    ),
    attempts_made: list(attempt, "What the agent tried by itself."),
    blocking_error: record(
      {
        error_type: text("The class of error."),
        error_message: text("The error."),
        error_location: text("Where it happened."),
        recoverable_without_human: flag("Whether the agent could go on alone."),
      },
      { short: "error_message", also: { error_type: ["type"], error_message: ["message"] } },
    ),
    errors: list(data("One error."), "The errors on the way, oldest first."),
    last_state: data("Where the agent stood."),
    partial_results: data("The work that need not be done again."),
    recommended_next_step_after_clarification: text("What the agent will do with the answer."),
    urgency_justification: text("Why this urgency."),
  },
  {
    also: {
      ...commonSpellings,
      agent_role: ["agent_role_and_capabilities"],
      original_goal: ["original_request", "original_user_request"],
      attempts_made: ["what_was_attempted", "attempts", "retry_history"],
      errors: ["error_trace_or_log", "error_log"],
    },
  },
);
export type ClarificationFields = ValueOf<typeof format>;

/** In the flat spelling, `clarification_needed` is a plain yes, the question, or a remark beside the question. */
function expand(payload: JsonObject): void {
  const [key, posted = null] = entryOf(payload, "clarification_needed");
  const asked = memberOf(payload, "specific_question", "question") !== undefined;
  if (posted === true) payload.set(key, new Map());
  else if (typeof unquote(posted) === "string") payload.set(key, new Map([[asked ? "remark" : "question", posted]]));
}

export const clarification = defineKind({
  format,
  decisions: ["answer", "reject"],
  traits: {
    runsTool: false,
    haltsTask: false,
    handsOnState: false,
    asksQuestion: true,
    automaticDecision: null,
    automaticEffect: null,
    toolPath: null,
    wording: { announcement: "asks a question", answered: "A person answered your question." },
  },
  candidates: (fields) => fields.clarification_needed.candidate_interpretations,

  respell(payload) {
    expand(payload);
    relocate(payload, {
      "clarification_needed.question": ["specific_question", "question"],
      "clarification_needed.context_for_question": ["context_for_reviewer", "context_for_question"],
      "clarification_needed.candidate_interpretations": ["candidate_interpretations", "candidates"],
      "clarification_needed.impact_of_choice": ["impact_of_choice"],
      "blocking_error.error_location": ["failure_point"],
    });
  },

  complete(payload, fields) {
    const errors = payload.get("errors");
    const last = Array.isArray(errors) ? errors.at(-1) : undefined;
    const error = fields.blocking_error.error_message ?? scalarText(memberOf(last, "message", "error") ?? last);
    const found = memberOf(payload.get("last_state"), "candidates", "options");
    const isLabel = (candidate: unknown) => typeof candidate === "string" && candidate.length <= MAX_LABEL_LENGTH;
    const candidates = Array.isArray(found) && found.length <= MAX_OPTIONS && found.every(isLabel) ? found : [];
    const hasChoices = candidates.length + fields.clarification_needed.candidate_interpretations.length > 0;
    const obstacle = error?.trim().split("\n", 1)[0]?.replace(/\.$/, "");
    const question = hasChoices ? "Which of these is meant?" : "How should the agent go on?";
    fill(payload, "blocking_error.error_message", error);
    fill(payload, "clarification_needed.question", obstacle ? `${obstacle}. ${question}` : question);
    fill(payload, "clarification_needed.candidate_interpretations", candidates);
  },

  describe(fields, offer) {
    const { question, impact_of_choice } = fields.clarification_needed;
    const goal = fields.original_goal ?? fields.task_description;
    const attempts = fields.attempts_made.length;
    return {
      title: oneLine(question ?? (goal ? `Question about: ${goal}` : "The agent has a question"), MAX_TITLE_LENGTH),
      summary: sentences(
        `The agent cannot go on without an answer${attempts ? `, after ${plural(attempts, "attempt")} of its own` : ""}.`,
        citing("It gives its goal as", goal),
        citing(fields.raw ? "The question is" : "It asks", question),
        listing(
          "The choices are",
          offer.alternatives.map(({ label }) => label),
          4,
        ),
        citing("It gives the impact as", impact_of_choice),
      ),
    };
  },

  resumeFacts: (fields) => ({
    task: fields.original_goal ?? fields.task_description,
    completedSteps: fields.partial_results ? [oneLine(inWords(fields.partial_results), 500)] : [],
    resumePoint: fields.recommended_next_step_after_clarification,
  }),
});
