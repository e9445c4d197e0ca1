import { z } from "zod";
import { LEVELS, TIMEOUT_PATHS } from "@/db/types";
import { conversation } from "./conversation";
import { MAX_LABEL_LENGTH, options } from "./options";
import { data, date, duration, email, type Field, flag, id, oneOf, quotedData, text } from "./read-fields";
import { list, record } from "./structures";

/** The fields that decide how a review is keyed, routed and guarded. They are never guessed at. */
export const gates = {
  checkpoint_id: id("With `session_id`, the key that makes a repeated post a replay."),
  session_id: id("The agent's run."),
  task_id: id("The task. A tool failure or an incomplete task halts it."),
  correlation_id: id("Your id for tracing. It is in every log line."),
  group_id: id("Shared by the calls of one model turn."),
  dedupe_key: id("Makes a repeated post a replay, until the result has been delivered."),
  requested_by: email("The person for whom the agent acts, who may not approve or edit."),
  to_agent: id("The agent that receives a snapshot."),
  risk_level: oneOf(LEVELS, "The harm if the decision is wrong. High and critical need confirming."),
  requires_approval: flag("The operator has to confirm."),
  human_review_required: flag("The same as `requires_approval`."),
  approval_authority: id("The queue that decides a clarification."),
  timeout_threshold: duration('How long to wait at most: seconds, "15m" or ISO 8601.'),
  on_timeout: oneOf(TIMEOUT_PATHS, "What happens at the deadline. No tool ever runs."),
  default_option: id("The id or label of the alternative for `on_timeout: default`.", MAX_LABEL_LENGTH),
  decision_options: options("Names of decisions, which limit those offered, and alternatives to pick with `answer`."),
};

const priority = oneOf(LEVELS, "The cost of delay. It sets the review's priority.");

/** Documented here, and taken out before the rest is read. */
const state: Field<null> = {
  schema: z.unknown().describe("Any JSON. It is returned at resume and shown on no page."),
  expected: "JSON",
  absent: null,
  read: (posted) => [posted, null],
};

/** What a payload of any kind may hold. */
export const common = {
  kind: text("The kind of review. Without it, `handoff_type`, `snapshot_version` or `pending_action` tells."),
  handoff_type: text("`incomplete_task`, `tool_failure` or `clarification_request`."),
  ...gates,
  severity: priority,
  urgency: priority,
  handoff_priority: priority,
  agent_id: text("A label. The key alone says which agent this is."),
  timestamp: date("When the agent wrote this."),
  task_description: text("What the agent was asked to do."),
  trace_url: text("A link to the run's trace."),
  messages: conversation,
  state,
  raw: data("The raw context that this payload was built from."),
};

export const commonSpellings = { agent_id: ["agent_identity"], messages: ["conversation_history"] };

export const toolCalls = list(
  record(
    {
      id: text("The call's id."),
      tool: text("The tool's name."),
      arguments: quotedData("What it was called with."),
      result: data("What it returned."),
      error: data("How it failed."),
    },
    { short: "tool", also: { tool: ["name", "tool_name"], arguments: ["args", "input"], result: ["output"] } },
  ),
  "The calls made so far, oldest first.",
);
