import { isObject, type Json, type JsonObject } from "@/lib/base/json/value";
import { plural } from "@/lib/base/text";
import { common, commonSpellings, toolCalls } from "@/lib/payloads/fields/common";
import {
  between,
  count,
  data,
  date,
  flag,
  id,
  isBlank,
  oneOf,
  required,
  text,
  type ValueOf,
} from "@/lib/payloads/fields/read-fields";
import { fill, memberOf } from "@/lib/payloads/fields/spelling";
import { list, record, texts } from "@/lib/payloads/fields/structures";
import {
  citing,
  inWords,
  listing,
  MAX_TITLE_LENGTH,
  named,
  oneLine,
  sentences,
  stepLine,
} from "@/lib/payloads/fields/wording";
import { defineKind } from "./module";
import { checkSnapshot, ID_FIELDS } from "./snapshot-checks";
import { DONE_BY_HAND } from "./traits";

const ownId = required(id("Unique in its list."));
const description = text("What it is.");
const ids = (what: string) => list(id("An id."), what);

const goal = record(
  {
    goal_id: ownId,
    description,
    status: oneOf(["not_started", "in_progress", "blocked", "completed"], "How far it is."),
    priority: between(1, 5, "From 1 to 5."),
    blocked_by: ids("The goals or dependencies that it waits for."),
  },
  { short: "description", also: { goal_id: ["id"] } },
);

const result = record(
  {
    result_id: ownId,
    description,
    data: data("Enough for the receiver to go on without calling the tool again."),
    confidence: between(0, 1, "From 0 to 1."),
    source: text("The call, agent or person that it came from."),
    needs_verification: flag("Whether it must be checked before use."),
  },
  { short: "description", also: { result_id: ["id"] } },
);

const action = record(
  {
    action_id: ownId,
    type: oneOf(["tool_call", "agent_query", "human_approval", "wait"], "The sort of action."),
    description,
    target: text("The tool, agent or role that it is for."),
    deadline: date("When it is due."),
    depends_on: ids("The actions that come first."),
  },
  { short: "description", also: { action_id: ["id"] } },
);

const dependency = record(
  {
    dependency_id: ownId,
    description,
    required_from: text("The tool, agent or role that must supply it."),
    blocking_goals: ids("The goals that wait for it."),
    timeout: date("When waiting ends."),
  },
  { short: "description", also: { dependency_id: ["id"] } },
);

const notice = record(
  {
    severity: oneOf(["error", "warning", "info"], "How bad it is."),
    message: text("What happened."),
    related_action_id: id("The action that it is about."),
  },
  { short: "message" },
);

const format = record(
  {
    snapshot_version: text('The version of this format: "1.0".'),
    ...common,
    state_summary: text("Where things stand, for a person."),
    active_goals: required(list(goal, "What the agent is working toward.")),
    partial_results: required(list(result, "What it has so far.")),
    pending_actions: required(list(action, "What it was about to do.")),
    unresolved_dependencies: list(dependency, "What it waits for. Required unless there is `session_metadata`."),
    errors_and_warnings: list(notice, "What went wrong. Required unless there is `session_metadata`."),
    context_window_usage: record({
      tokens_used: count("Tokens used."),
      tokens_remaining: count("Tokens left."),
      critical_context_snippets: texts("What the receiver must not lose."),
    }),
    handoff_notes: text("Assumptions, edge cases and risks, for the receiver."),
    resume_instructions: data("How the receiver picks up."),
    tool_call_log: toolCalls,
    session_metadata: data("Values that belong to the session."),
  },
  {
    also: {
      ...commonSpellings,
      task_description: ["current_task"],
      pending_actions: ["pending_tool_calls"],
      tool_call_log: ["tool_call_history"],
    },
  },
);
export type SnapshotFields = ValueOf<typeof format>;

/** Gives an id to each item of raw context that came without one. */
function numberItems(payload: JsonObject, name: string, idField: string): void {
  const items = payload.get(name) ?? [];
  if (!Array.isArray(items)) return;
  const withId = (item: Json, index: number) =>
    isObject(item) && isBlank(item.get(idField))
      ? new Map(item).set(idField, `${idField.replace("_id", "")}#${index + 1}`)
      : item;
  payload.set(name, items.map(withId));
}

function standing({ active_goals, pending_actions }: SnapshotFields): string {
  const blocked = active_goals.filter(({ status }) => status === "blocked").length;
  const goals = plural(active_goals.length, "goal") + (blocked ? ` (${blocked} blocked)` : "");
  return `${goals} and ${plural(pending_actions.length, "pending action")}`;
}

export const snapshot = defineKind({
  format,
  decisions: ["approve", "requeue", "reject"],
  traits: {
    runsTool: false,
    haltsTask: false,
    handsOnState: true,
    asksQuestion: false,
    automaticDecision: "approve",
    automaticEffect: null,
    toolPath: null,
    wording: { announcement: "is a handoff to check", answered: DONE_BY_HAND },
  },

  respell: (payload) => void fill(payload, "session_id", memberOf(memberOf(payload, "session_metadata"), "session_id")),

  complete(payload, fields) {
    const results = memberOf(payload.get("raw"), "partial_results");
    if (isObject(results) && results.size && memberOf(results, "data", "description") === undefined) {
      payload.set("partial_results", [new Map([["data", results]])]);
    }
    for (const [name, idField] of Object.entries(ID_FIELDS)) numberItems(payload, name, idField);
    fill(payload, "snapshot_version", "1.0");
    fill(payload, "state_summary", `The session has ${standing(fields)}.`);
    fill(payload, "errors_and_warnings", []);
  },

  check: (_fields, findings, payload) => checkSnapshot(payload, findings),

  describe(fields) {
    const subject = fields.task_description ?? (fields.raw ? null : fields.state_summary) ?? standing(fields);
    const open = fields.active_goals.filter(({ status }) => status !== "completed");
    const receiver = fields.to_agent && named(fields.to_agent);
    const unverified = fields.partial_results.filter((item) => item.needs_verification).length;
    return {
      title: oneLine(`Handoff${receiver ? ` to ${receiver}` : ""}: ${subject}`, MAX_TITLE_LENGTH),
      summary: sentences(
        `The agent ${receiver ? `hands its session to ${receiver}` : "saves its session"}, with ${standing(fields)}.`,
        !fields.raw && citing("It reports:", fields.state_summary),
        listing(
          "Its open goals are",
          open.map(({ description, goal_id }) => description ?? goal_id),
          4,
        ),
        unverified > 0 && `It marks ${plural(unverified, "result")} as not yet verified.`,
      ),
    };
  },

  resumeFacts: (fields) => ({
    task: fields.task_description ?? fields.state_summary,
    completedSteps: fields.active_goals
      .filter(({ status }) => status === "completed")
      .map((done) => stepLine(done.description ?? done.goal_id, null)),
    resumePoint:
      fields.pending_actions.find((next) => next.depends_on.length === 0)?.description ??
      fields.active_goals.find(({ status }) => status === "in_progress" || status === "not_started")?.description ??
      null,
    instructions: sentences(inWords(fields.resume_instructions), fields.handoff_notes) || null,
    constraints: fields.context_window_usage.critical_context_snippets,
  }),
});
