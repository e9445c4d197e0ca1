import { plural } from "@/lib/base/text";
import { common, commonSpellings, toolCalls } from "@/lib/payloads/fields/common";
import { data, oneOf, required, text, type ValueOf } from "@/lib/payloads/fields/read-fields";
import { fill, fold, relocate } from "@/lib/payloads/fields/spelling";
import { list, record, texts } from "@/lib/payloads/fields/structures";
import {
  citing,
  inWords,
  listing,
  MAX_TITLE_LENGTH,
  oneLine,
  sentences,
  stepLine,
} from "@/lib/payloads/fields/wording";
import { defineKind } from "./module";
import { DONE_BY_HAND } from "./traits";

const confidence = (description: string) => oneOf(["high", "medium", "low", "unknown"], description);

const completed = record(
  {
    step: text("What was done."),
    description: text("More about it, where `step` is only a number."),
    outcome: data("What came of it."),
    artifacts: list(data("A path, link or id."), "Where its outputs are."),
  },
  { short: "step", also: { outcome: ["output", "outputs", "result"] } },
);

const remaining = record(
  {
    step: text("What is to be done."),
    description: text("More about it, where `step` is only a number."),
    estimated_effort: oneOf(["low", "medium", "high", "unknown"], "How much work it is."),
    dependencies: texts("What must be true before it starts."),
    required_inputs: texts("The data or decisions that it needs."),
  },
  { short: "step" },
);

const format = record(
  {
    ...common,
    status: text("Usually `partial_complete`."),
    summary: required(text("What was achieved, and why the task is not finished.")),
    termination_reason: text("`STEP_BUDGET_EXHAUSTED`, `TOOL_FAILURE`, `CAPABILITY_GAP` or `TIMEOUT`."),
    completed_work: required(list(completed, "The steps that are done, in order.")),
    remaining_work: required(list(remaining, "The steps that are left, in order.")),
    estimated_remaining_effort: text("How much work is left in all."),
    budget_remaining: data("The steps or tokens that were left."),
    current_state: required(
      record({
        variables: data("The agent's working values."),
        open_decisions: texts("What is still to be decided."),
        blockers: texts("What prevents the task from finishing."),
      }),
    ),
    error_log: list(data("One error."), "The errors on the way."),
    tool_call_history: toolCalls,
    resume_instructions: required(text("How to pick the task up.")),
    confidence_assessment: record({
      completed_work_confidence: confidence("In the work that is done."),
      remaining_effort_confidence: confidence("In the estimate of what is left."),
      notes: text("Caveats."),
    }),
    escalation_recommendation: text("Who should go on. `human_review_required` makes the operator confirm."),
  },
  {
    also: {
      ...commonSpellings,
      task_description: ["original_task_description"],
      summary: ["handoff_summary"],
      termination_reason: ["failure_reason"],
      completed_work: ["accomplished", "completed_steps"],
      remaining_work: ["remaining", "remaining_steps"],
      budget_remaining: ["execution_budget_remaining"],
      resume_instructions: ["resumption_instructions"],
    },
  },
);
export type IncompleteTaskFields = ValueOf<typeof format>;

const CAUSES = new Map([
  ["stepbudgetexhausted", "The step budget ran out."],
  ["toolfailure", "A tool failed."],
  ["capabilitygap", "The rest needs something that the agent cannot do."],
  ["timeout", "The time ran out."],
]);

const nameOf = (work?: { step: string | null; description: string | null }) =>
  [work?.step, work?.description].filter(Boolean).join(": ") || null;

function progress({ completed_work, remaining_work }: IncompleteTaskFields): string | null {
  const all = completed_work.length + remaining_work.length;
  return all ? `${completed_work.length} of ${plural(all, "step")} done` : null;
}

export const incompleteTask = defineKind({
  format,
  decisions: ["requeue", "answer", "reject"],
  traits: {
    runsTool: false,
    haltsTask: true,
    handsOnState: false,
    asksQuestion: false,
    automaticDecision: "requeue",
    automaticEffect: "forward",
    toolPath: null,
    wording: { announcement: "is an unfinished task", answered: DONE_BY_HAND },
  },

  respell: (payload) =>
    relocate(payload, {
      "current_state.blockers": ["blockers"],
      "current_state.open_decisions": ["open_decisions"],
      "current_state.variables": ["current_state_snapshot", "resumption_state"],
    }),

  complete(payload, fields) {
    const reason = fields.termination_reason;
    const cause = reason && (CAUSES.get(fold(reason)) ?? reason);
    const next = nameOf(fields.remaining_work[0]);
    const steps = progress(fields);
    fill(payload, "status", "partial_complete");
    fill(payload, "summary", sentences(steps ? `The task stopped with ${steps}.` : "The task stopped early.", cause));
    fill(payload, "completed_work", []);
    fill(payload, "remaining_work", []);
    fill(payload, "current_state.blockers", cause ? [cause] : []);
    fill(
      payload,
      "resume_instructions",
      `Do not repeat the completed steps. Go on ${next ? `with: ${next}` : "after them."}`,
    );
  },

  describe(fields) {
    const next = nameOf(fields.remaining_work[0]);
    const subject = fields.task_description ?? next ?? fields.summary ?? fields.task_id;
    const steps = progress(fields);
    return {
      title: oneLine(subject ? `Unfinished: ${subject}` : "Unfinished task", MAX_TITLE_LENGTH),
      summary: sentences(
        `The agent stopped before the end of its task${steps ? `, with ${steps}` : ""}.`,
        fields.raw ? citing("It gives its task as", fields.task_description) : citing("It reports:", fields.summary),
        listing("It has done", fields.completed_work.map(nameOf)),
        citing("The blocker is given as", fields.current_state.blockers[0]),
        listing(
          "Its last error was",
          fields.error_log.slice(-1).map((error) => inWords(error)),
          2,
        ),
        listing("Still to do:", fields.remaining_work.map(nameOf)),
        listing("The next step depends on", fields.remaining_work[0]?.dependencies ?? [], 2),
      ),
    };
  },

  resumeFacts: (fields) => ({
    task: fields.task_description ?? fields.summary,
    completedSteps: fields.completed_work.map((work) => stepLine(nameOf(work), inWords(work.outcome))),
    resumePoint: nameOf(fields.remaining_work[0]),
    instructions: fields.resume_instructions,
  }),
});
