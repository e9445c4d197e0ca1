import { z } from "zod";
import { refuseFields } from "@/lib/base/errors";
import { valueAt } from "@/lib/base/json/pointer";
import { isObject, type Json, membersOf } from "@/lib/base/json/value";
import { common, commonSpellings, toolCalls } from "@/lib/payloads/fields/common";
import { isUsersWords, onlyAgrees, wordsIn } from "@/lib/payloads/fields/conversation";
import { data, flag, text, type ValueOf } from "@/lib/payloads/fields/read-fields";
import { scalarText } from "@/lib/payloads/fields/spelling";
import { list, record } from "@/lib/payloads/fields/structures";
import { citing, inWords, named, sentences, stepLine } from "@/lib/payloads/fields/wording";
import { pendingAction, preconditions } from "./action";
import { callTitle, withValues } from "./call-wording";
import { defineKind } from "./module";
import { preview } from "./preview";

const step = record(
  {
    step: {
      ...text("Its number."),
      schema: z.union([z.number(), z.string()]).describe("Its number, which never goes down."),
    },
    description: text("What was done."),
    output: data("The result."),
  },
  { short: "description", also: { step: ["step_number", "number"], output: ["outcome", "result"] } },
);

const format = record(
  {
    pending_action: pendingAction,
    preconditions,
    preview,
    preview_error: text("Why there is no preview, if the code that makes it has failed."),
    ...common,
    workflow_id: text("The workflow that is running."),
    pause_reason: text("Why the agent paused."),
    decision_required: text("What the agent asks of the operator."),
    completed_steps: list(step, "What is done, in order."),
    current_step: data("The step that this call belongs to."),
    pending_decisions: list(data("One decision."), "What is still to be decided."),
    tool_call_history: toolCalls,
    context_snapshot: data("What the agent knows so far."),
    active_constraints: list(data("One constraint."), "The rules that the agent works under."),
    staleness_indicator: flag("True if the agent thinks that its context is out of date."),
    resume_instructions: text("What to do after the call."),
    tools: data("The tools that the agent has."),
  },
  {
    also: {
      ...commonSpellings,
      timestamp: ["checkpoint_timestamp"],
      pause_reason: ["checkpoint_reason"],
      decision_required: ["human_decision_required"],
      context_snapshot: ["accumulated_context"],
    },
  },
);
export type CheckpointFields = ValueOf<typeof format>;

/** Compares part by part, so that 1.10 comes after 1.9. */
function comesBefore(a: string, b: string): boolean {
  const [left, right] = [a.split(".").map(Number), b.split(".").map(Number)];
  const index = left.findIndex((part, at) => part !== right[at]);
  return index >= 0 && (left[index] ?? 0) < (right[index] ?? 0);
}

function checkOrder(steps: Json | undefined): void {
  let previous = "0";
  for (const [index, entry] of membersOf(steps ?? null)) {
    const number = scalarText(valueAt(entry, ["step"]))?.trim() ?? "";
    if (!/^\d{1,15}(\.\d{1,15}){0,5}$/.test(number)) continue;
    if (comesBefore(number, previous)) {
      throw refuseFields("invalid_payload", "The completed steps are out of order", [
        { pointer: `/completed_steps/${index}/step`, detail: `Step ${number} comes after step ${previous}` },
      ]);
    }
    previous = number;
  }
}

/** Words that only agree say nothing without the proposal before them, for which a summary has no room. */
function requestIn({ messages }: CheckpointFields): { first?: string; latest?: string } {
  const [first, latest] = [messages.find(isUsersWords), messages.findLast(isUsersWords)].map((it) => it && wordsIn(it));
  return { first, latest: latest === first || onlyAgrees(latest ?? "") ? undefined : latest };
}

export const checkpoint = defineKind({
  format,
  decisions: ["approve", "edit", "reject", "answer"],
  traits: {
    runsTool: true,
    haltsTask: false,
    handsOnState: false,
    asksQuestion: false,
    automaticDecision: "approve",
    automaticEffect: "allow",
    toolPath: ["pending_action", "tool"],
    wording: { announcement: "needs a decision", answered: "A person gave other instructions in place of the call." },
  },
  check: (_fields, _findings, payload) => checkOrder(payload.get("completed_steps")),

  describe(fields, _offer, payload) {
    const tool = scalarText(valueAt(payload, ["pending_action", "tool"])) ?? "a tool";
    const posted = valueAt(payload, ["pending_action", "arguments"]);
    const args = isObject(posted) ? posted : new Map();
    const { first, latest } = requestIn(fields);
    return {
      title: callTitle(tool, args),
      summary: sentences(
        `The agent asks to run ${named(tool)}${withValues(args)}.`,
        citing("It gives the user's request as", first) ?? citing("It gives its task as", fields.task_description),
        citing("It gives their latest words as", latest),
        citing("Its reason for pausing:", fields.pause_reason),
        fields.staleness_indicator && "It warns that its context may be out of date.",
      ),
    };
  },

  resumeFacts: (fields) => ({
    completedSteps: fields.completed_steps.map((done) => stepLine(done.description ?? done.step, inWords(done.output))),
    resumePoint: inWords(fields.current_step),
    instructions: fields.resume_instructions,
    constraints: fields.active_constraints.map((constraint) => inWords(constraint)),
    flaggedStale: fields.staleness_indicator === true,
  }),
});
