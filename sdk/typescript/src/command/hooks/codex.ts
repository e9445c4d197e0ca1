import { isRecord } from "../../json.js";
import { outcomeOf } from "../../outcome.js";
import type { Outcome } from "../../types.js";
import { denyToolUse, type Host, type Input, isOwnTool, namedSubagent, preToolUse } from "./host.js";
import { recordsWith } from "./transcript.js";

interface Recorded {
  payload?: { type?: string; call_id?: string; output?: unknown; item?: Input };
}

/** Codex gives its hook no exit code, and does not run it after most failures. Its transcript has both. */
async function recordedOutcome({ transcript_path, tool_use_id: id }: Input): Promise<Outcome | null> {
  for await (const { payload } of recordsWith<Recorded>(transcript_path, JSON.stringify(id))) {
    const { type, call_id, output, item } = payload ?? {};
    if (type === "item_completed" && item && item.id === id) {
      const { status, exit_code, aggregated_output, result, error, stderr } = item;
      const shown = result ?? error ?? { exit_code, output: aggregated_output ?? stderr };
      if (status === "completed") return outcomeOf("succeeded", shown);
      if (status === "failed" || status === "declined") return outcomeOf("failed", shown);
    }
    if (call_id === id && typeof output === "string" && output.startsWith("apply_patch verification failed"))
      return { status: "failed", error: output };
  }
  return null;
}

export const codex: Host = {
  name: "Codex",
  events: { UserPromptSubmit: "prompt", PreToolUse: "before", PostToolUse: "after", Stop: "stop" },
  changeNothing: [
    "list_agent_models",
    "list_mcp_resource_templates",
    "list_mcp_resources",
    "request_user_input",
    "tool_search",
    "view_image",
    "wait_agent",
  ],
  labelled: [],
  subagentOf: namedSubagent,
  whyEditIsLost(input, { command, ...others }) {
    const isLost = typeof command !== "string" || Object.keys(others).length > 0;
    return isLost && isOwnTool(input, ["Bash", "apply_patch"]) ? "can change only the text of command" : null;
  },
  deny: denyToolUse,
  // An allow without an input is invalid.
  allow: ({ input, message }) =>
    preToolUse({ ...(input && { permissionDecision: "allow", updatedInput: input }), additionalContext: message }),
  async outcomeOf(input) {
    const { tool_name, tool_response: response } = input;
    if (response === undefined || tool_name === "Bash") return recordedOutcome(input);
    const failed = isRecord(response)
      ? response.isError === true
      : tool_name === "apply_patch" && /^Exit code: (?!0\b)/.test(String(response));
    return outcomeOf(failed ? "failed" : "succeeded", response);
  },
};
