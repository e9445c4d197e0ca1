import { createReadStream } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { isRecord } from "../json.js";

// What the hook knows about Claude Code's own tools.

/** What Claude Code gives its hook. */
export type Input = Record<string, unknown>;

/** They only read, or talk within the session. The web tools are not among them, since they send data out. */
const CHANGE_NOTHING = new Set<unknown>([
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
]);

/** For these, `description` only labels the call. For any other tool it may be data, such as the text of a ticket. */
const LABELLED = new Set<unknown>(["Agent", "Bash", "Monitor", "PowerShell", "Task"]);

export const changesNothing = ({ tool_name, mcp_server }: Input): boolean =>
  !mcp_server && CHANGE_NOTHING.has(tool_name);

/** The model words the label anew each time, so it is kept apart from the arguments that identify a call. */
export function splitLabel({ tool_name, tool_input, mcp_server }: Input): { args: unknown; label?: string } {
  if (mcp_server || !LABELLED.has(tool_name) || !isRecord(tool_input)) return { args: tool_input };
  const { description, ...args } = tool_input;
  return typeof description === "string" ? { args, label: description } : { args: tool_input };
}

/** The recorded tool calls of the session, and of the subagent that asks. */
async function* recordedCalls({ transcript_path: path, agent_id }: Input): AsyncGenerator<Input> {
  if (typeof path !== "string") return;
  const ofSubagent = agent_id ? [join(path.replace(/\.jsonl$/, ""), "subagents", `agent-${agent_id}.jsonl`)] : [];
  for (const file of [path, ...ofSubagent]) {
    try {
      for await (const line of createInterface({ input: createReadStream(file) })) yield* callsIn(line);
    } catch {
      // A session need not keep a transcript.
    }
  }
}

function callsIn(line: string): Input[] {
  if (!line.includes('"tool_use"')) return [];
  try {
    return JSON.parse(line).message.content.filter((block: Input) => block.type === "tool_use");
  } catch {
    return [];
  }
}

/** Under a matcher that names Bash and not Monitor, a Monitor call is presented as Bash, and an edit to it is ignored. */
export async function isPresentedAsBash(input: Input): Promise<boolean> {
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
