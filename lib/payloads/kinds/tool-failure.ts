import { isObject, type JsonObject } from "@/lib/base/json/value";
import { plural } from "@/lib/base/text";
import { common, commonSpellings } from "@/lib/payloads/fields/common";
import { count, data, flag, required, text, type ValueOf } from "@/lib/payloads/fields/read-fields";
import { entryOf, fill, memberOf, relocate, spellingsOf, unquote } from "@/lib/payloads/fields/spelling";
import { list, record, texts } from "@/lib/payloads/fields/structures";
import { citing, inWords, MAX_TITLE_LENGTH, named, oneLine, sentences, stepLine } from "@/lib/payloads/fields/wording";
import { defineKind } from "./module";
import { DONE_BY_HAND } from "./traits";

const steps = (description: string) => list(data("One step."), description);

const format = record(
  {
    ...common,
    failed_tool: required(
      record(
        {
          name: required(text("The tool's name.")),
          description: text("What it is for."),
          error_summary: text("What went wrong, in a sentence. This or `error_detail` is required."),
          error_detail: data("The whole error."),
          error_type: text("Such as `timeout` or `authorization`."),
        },
        { also: { name: ["tool", "tool_name"], error_detail: ["error_message", "error_details", "error"] } },
      ),
    ),
    retry_context: record({
      attempts_made: count("How often it was tried."),
      final_error: text("The last error."),
      retry_log_summary: text("The pattern in the attempts."),
      retry_log: list(data("One attempt."), "Each attempt, oldest first."),
    }),
    partial_results: record({
      available: flag("Whether there are any."),
      data: data("What the tool produced before it failed."),
      usability_notes: text("What can be used, and what is missing."),
    }),
    dependency_chain: record(
      {
        completed_steps: steps("The steps that succeeded."),
        resume_point: text("The step to go on from."),
        blocked_steps: steps("The steps that now wait."),
      },
      { also: { completed_steps: ["completed", "upstream"], blocked_steps: ["blocked", "downstream"] } },
    ),
    operator_actions: required(
      record(
        {
          immediate_actions: texts("What to do first. At least one is required."),
          investigation_hints: texts("Where to look."),
          rollback_or_fix_options: texts("Safe ways to mend or undo."),
        },
        { short: "immediate_actions" },
      ),
    ),
    context_for_operator: record({
      user_impact: text("Who is affected, and how."),
      system_state_at_failure: data("The state that things were left in."),
      urgency_rationale: text("Why this severity."),
    }),
  },
  { also: commonSpellings },
);
export type ToolFailureFields = ValueOf<typeof format>;

const PLACES = {
  "failed_tool.name": ["tool_name", "failed_tool_name", "tool"],
  "failed_tool.description": ["tool_description"],
  "failed_tool.error_summary": ["error_summary"],
  "failed_tool.error_detail": ["error_message", "error_detail", "error_details", "error"],
  "failed_tool.error_type": ["error_type"],
  "retry_context.attempts_made": ["retry_count", "retry_attempts"],
  "retry_context.retry_log": ["retry_log"],
  dependency_chain: ["dependency_state"],
  "context_for_operator.user_impact": ["user_impact"],
  "context_for_operator.system_state_at_failure": ["system_state"],
};

/** Where only a name or only the data was posted, puts it into the object that the format has there. */
function expand(fields: JsonObject): void {
  const [toolKey, tool = null] = entryOf(fields, "failed_tool");
  if (typeof unquote(tool) === "string") fields.set(toolKey, new Map([["name", tool]]));

  const [resultsKey, posted = null] = entryOf(fields, "partial_results");
  const results = unquote(posted);
  const own = isObject(results) && (results.size === 0 || spellingsOf(results, "data", "usability_notes").length > 0);
  const flagged = ["boolean", "string"].includes(typeof memberOf(results, "available"));
  if (results !== null && !own && !flagged) fields.set(resultsKey, new Map([["data", results]]));

  const [attemptsKey, attempts] = entryOf(fields, "retry_attempts");
  if (Array.isArray(attempts) && fill(fields, "retry_log", attempts)) fields.delete(attemptsKey);
}

/** The shorter spelling has its facts in `diagnostic_context`. What has no place in the format stays there. */
function unpackDiagnostics(payload: JsonObject): void {
  const [key, posted = null] = entryOf(payload, "diagnostic_context");
  const context = unquote(posted);
  if (!isObject(context)) return;
  const rest = new Map(context);
  expand(rest);
  const whole = ["failed_tool", "retry_context", "partial_results", "dependency_chain"];
  relocate(payload, Object.fromEntries(whole.map((name) => [name, [name]])), rest);
  relocate(payload, PLACES, rest);
  if (rest.size) payload.set(key, rest);
  else payload.delete(key);
}

const ADVICE: [RegExp, string][] = [
  [/auth|credential|permission|forbidden|certificate|\b40[13]\b/i, "Check the tool's credentials and permissions"],
  [/rate.?limit|quota|\b429\b/i, "Check the service's rate limit or quota"],
  [/time.?out|timed out|network|connect|unavailable|\b50[234]\b/i, "Check that the service is up and can be reached"],
  [/malformed|pars(e|ing)|schema|invalid|unexpected/i, "Compare the service's reply with what the tool expects"],
];

const errorOf = ({ failed_tool }: ToolFailureFields) => failed_tool.error_summary ?? inWords(failed_tool.error_detail);

export const toolFailure = defineKind({
  format,
  decisions: ["requeue", "answer", "reject"],
  traits: {
    runsTool: false,
    haltsTask: true,
    handsOnState: false,
    asksQuestion: false,
    automaticDecision: null,
    automaticEffect: null,
    toolPath: ["failed_tool", "name"],
    wording: { announcement: "reports a tool failure", answered: DONE_BY_HAND },
  },

  respell(payload) {
    expand(payload);
    unpackDiagnostics(payload);
    relocate(payload, PLACES);
    relocate(payload, { "dependency_chain.resume_point": ["resume_point", "workflow_step"] });
  },

  complete(payload, fields) {
    const detail = memberOf(payload.get("failed_tool"), "error_detail");
    const message = isObject(detail) ? memberOf(detail, "message") : detail;
    const error = typeof message === "string" ? message.trim().split("\n", 1)[0] : undefined;
    const clues = [fields.failed_tool.error_type, errorOf(fields)];
    const advice = clues.map((clue) => ADVICE.find(([pattern]) => pattern.test(clue ?? ""))?.[1]).find(Boolean);
    const results = fields.partial_results.data;
    const attempts = fields.retry_context.retry_log.length;
    fill(payload, "failed_tool.error_summary", error);
    fill(payload, "retry_context.attempts_made", attempts ? { digits: String(attempts) } : null);
    fill(payload, "partial_results.available", results !== null && !["{}", "[]"].includes(results));
    fill(payload, "operator_actions.immediate_actions", [
      advice ?? "Find the cause of the error",
      "Check whether the failed call took effect",
      "Requeue once the cause is gone, or do the step by hand and answer with its result",
    ]);
  },

  check(fields, findings, payload) {
    if (isObject(payload.get("failed_tool")) && !errorOf(fields))
      findings.flaw("/failed_tool/error_summary", "Required");
    if (fields.operator_actions.immediate_actions.length === 0) {
      findings.flaw("/operator_actions", "Expected at least one action for the operator");
    }
  },

  describe(fields) {
    const { name } = fields.failed_tool;
    const error = errorOf(fields);
    const attempts = fields.retry_context.attempts_made;
    const blocked = fields.dependency_chain.blocked_steps.length;
    return {
      title: oneLine(`${oneLine(name ?? "A tool", 64)} failed${error ? `: ${error}` : ""}`, MAX_TITLE_LENGTH),
      summary: sentences(
        `The agent stopped because ${name ? named(name) : "a tool"} failed${attempts ? ` after ${plural(attempts, "attempt")}` : ""}.`,
        citing("It reports the error as", error),
        citing("It gives the impact as", fields.context_for_operator.user_impact),
        blocked > 0 && `${plural(blocked, "later step")} cannot start.`,
      ),
    };
  },

  resumeFacts: ({ dependency_chain, partial_results }) => ({
    completedSteps: dependency_chain.completed_steps.map((step) => stepLine(inWords(step), null)),
    resumePoint: dependency_chain.resume_point,
    instructions: partial_results.usability_notes,
  }),
});
