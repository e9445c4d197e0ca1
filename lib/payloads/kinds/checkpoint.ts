import { z } from "zod";
import { refuseFields } from "@/lib/base/errors";
import { valueAt } from "@/lib/base/json/pointer";
import { stringifyJson } from "@/lib/base/json/stringify";
import { isObject, type Json, type JsonObject, membersOf, sizeOf } from "@/lib/base/json/value";
import { plural } from "@/lib/base/text";
import { common, commonSpellings, toolCalls } from "@/lib/payloads/fields/common";
import { data, flag, text, type ValueOf } from "@/lib/payloads/fields/read-fields";
import { scalarText } from "@/lib/payloads/fields/spelling";
import { list, record } from "@/lib/payloads/fields/structures";
import {
  citing,
  consequences,
  inWords,
  MAX_TITLE_LENGTH,
  named,
  oneLine,
  sentences,
  stepLine,
} from "@/lib/payloads/fields/wording";
import { pendingAction, preconditions } from "./action";
import { defineKind } from "./module";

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

/** Names, ids and amounts tell calls apart better than structures do, and those better than switches. */
function weight(value: Json): number {
  if (scalarText(value)) return 0;
  return sizeOf(value) ? 1 : 2;
}

function brief(value: Json, length: number): string {
  const size = sizeOf(value);
  const counted = plural(size, Array.isArray(value) ? "item" : "field");
  if (size > length) return counted;
  const written = scalarText(value) || stringifyJson(value);
  return size && written.length > length ? counted : oneLine(written, length);
}

/** The tool, then as many of its arguments as fit. */
function titleOf(tool: string, args: JsonObject): string {
  const lead = oneLine(tool, 64);
  const room = MAX_TITLE_LENGTH - lead.length - " · , +9999999 more".length;
  const shown: string[] = [];
  for (const [key, value] of [...args].sort(([, a], [, b]) => weight(a) - weight(b)).slice(0, 3)) {
    const part = oneLine(`${oneLine(key, 24)}: ${brief(value, args.size === 1 ? 80 : 40)}`, room);
    if ([...shown, part].join(", ").length <= room) shown.push(part);
  }
  if (args.size > shown.length) shown.push(`+${args.size - shown.length} more`);
  return shown.length ? `${lead} · ${shown.join(", ")}` : lead;
}

const lastRequest = ({ messages }: CheckpointFields) =>
  messages.flatMap(({ role, parts }) => (role === "user" ? parts : [])).findLast((part) => part.type === "text")?.text;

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

  describe(fields, offer, payload) {
    const tool = scalarText(valueAt(payload, ["pending_action", "tool"])) ?? "a tool";
    const args = valueAt(payload, ["pending_action", "arguments"]);
    const done = fields.completed_steps.length;
    return {
      title: titleOf(tool, isObject(args) ? args : new Map()),
      summary: sentences(
        `The agent asks to run ${named(tool)}${done ? `, after ${plural(done, "completed step")}` : ""}.`,
        citing("It gives its task as", fields.task_description),
        citing("Its reason for pausing:", fields.pause_reason),
        !fields.pause_reason && citing("It gives the user's last message as", lastRequest(fields)),
        fields.staleness_indicator && "It warns that its context may be out of date.",
        consequences(offer.decisions, {
          approve: "approving lets it run this exact call, once",
          edit: "editing runs it with your arguments",
          reject: "rejecting stops the agent",
          answer: "answering skips the call and tells it what to do instead",
        }),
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
