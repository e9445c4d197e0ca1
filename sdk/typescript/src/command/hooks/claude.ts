import { join } from "node:path";
import { isRecord } from "../../json.js";
import { outcomeOf } from "../../outcome.js";
import { denyToolUse, type Host, type Input, namedSubagent, preToolUse } from "./host.js";
import { recordsWith } from "./transcript.js";

const MAX_CONTEXT_LENGTH = 10_000;

/** The recorded tool calls of the session, and of the subagent that asks. */
async function* recordedCalls({ transcript_path: path, agent_id }: Input): AsyncGenerator<Input> {
  if (typeof path !== "string") return;
  const ofSubagent = agent_id ? [join(path.replace(/\.jsonl$/, ""), "subagents", `agent-${agent_id}.jsonl`)] : [];
  for (const file of [path, ...ofSubagent]) {
    for await (const { message } of recordsWith<{ message?: { content?: string | Input[] } }>(file, '"tool_use"')) {
      if (Array.isArray(message?.content)) yield* message.content.filter((block) => block.type === "tool_use");
    }
  }
}

/** Under a matcher that names Bash and not Monitor, a Monitor call is presented as Bash, and an edit to it is ignored. */
async function isPresentedAsBash(input: Input): Promise<boolean> {
  const { tool_name, tool_input, tool_use_id } = input;
  if (tool_name !== "Bash" || !isRecord(tool_input)) return false;
  if ("timeout_ms" in tool_input || "ws" in tool_input) return true;
  let isMonitored = false;
  for await (const call of recordedCalls(input)) {
    if (call.id === tool_use_id) return call.name !== "Bash";
    isMonitored ||= call.name === "Monitor" && isRecord(call.input) && call.input.command === tool_input.command;
  }
  return isMonitored;
}

export const claude: Host = {
  name: "Claude Code",
  events: { UserPromptSubmit: "prompt", PreToolUse: "before", PostToolUse: "after", PostToolUseFailure: "after" },
  changeNothing: [
    "AskUserQuestion",
    "EnterPlanMode",
    "Glob",
    "Grep",
    "ListAgents",
    "ListMcpResourcesTool",
    "Read",
    "SubagentHandback",
    "TaskGet",
    "TaskList",
    "ToolSearch",
    "WaitForMcpServers",
  ],
  labelled: ["Agent", "Bash", "Monitor", "PowerShell", "Task"],
  subagentOf: namedSubagent,
  whyEditIsLost: async (input) => ((await isPresentedAsBash(input)) ? "would run the original" : null),
  deny: denyToolUse,
  allow: ({ reviewNumber, input, message }) =>
    preToolUse({
      permissionDecision: "allow",
      permissionDecisionReason: `Approved in Holdshort, review #${reviewNumber}.`,
      updatedInput: input,
      additionalContext: message.slice(0, MAX_CONTEXT_LENGTH),
    }),
  outcomeOf: ({ hook_event_name, error, tool_response }) =>
    hook_event_name === "PostToolUseFailure" ? { status: "failed", error } : outcomeOf("succeeded", tool_response),
};
