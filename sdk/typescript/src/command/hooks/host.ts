import { isRecord } from "../../json.js";
import type { Outcome } from "../../types.js";

/** What a host gives its hook. */
export type Input = Record<string, unknown>;
export type Arguments = Record<string, unknown>;

export interface Subagent {
  id: string;
  type?: string;
}

export interface Approval {
  reviewNumber: number;
  /** What is to run, if that is not what the host holds. */
  input?: Arguments;
  /** For the model. */
  message: string;
}

/** All that differs between the coding agents that run a hook. Its answers are printed as JSON. */
export interface Host {
  name: string;
  /** The host's names for the moments at which it runs the hook. */
  events: Record<string, "prompt" | "before" | "after" | "stop">;
  /** Its own tools that only read, or talk within the session. Web tools are not among them, since they send data out. */
  changeNothing: string[];
  /** Its own tools for which `description` only labels the call. For any other it may be data, such as the text of a ticket. */
  labelled: string[];
  subagentOf(input: Input): Promise<Subagent | undefined> | Subagent | undefined;
  /** Why the host would not run an edit as it was approved, if it would not. */
  whyEditIsLost(input: Input, approved: Arguments): Promise<string | null> | string | null;
  deny(reason: string): object;
  allow(approval: Approval): object;
  /** For a host that can add to the model's context only after the call. */
  tellAfterwards?(message: string): object;
  /** How the call ended, or null if the host does not say. */
  outcomeOf(input: Input): Promise<Outcome | null> | Outcome | null;
}

export const isOwnTool = ({ tool_name, mcp_server, mcp_context }: Input, tools: string[]): boolean =>
  !mcp_server && !mcp_context && tools.some((tool) => tool === tool_name);

/** The model words the label anew each time, so it is kept apart from the arguments that identify a call. */
export function callOf(host: Host, input: Input): { tool: string; args: Arguments; label?: string } {
  const { tool_name: tool, tool_input } = input;
  if (typeof tool !== "string" || !isRecord(tool_input))
    throw new Error("The hook's input has no tool_name, or its tool_input is not an object.");
  const { description: label, ...args } = tool_input;
  return isOwnTool(input, host.labelled) && typeof label === "string"
    ? { tool, args, label }
    : { tool, args: tool_input };
}

// Codex took these over from Claude Code.

export const preToolUse = (fields: object) => ({ hookSpecificOutput: { hookEventName: "PreToolUse", ...fields } });

export const denyToolUse = (reason: string) =>
  preToolUse({ permissionDecision: "deny", permissionDecisionReason: reason });

/** A subagent has its parent's session id, and an `agent_id` of its own. */
export const namedSubagent = ({ agent_id, agent_type }: Input): Subagent | undefined =>
  agent_id ? { id: String(agent_id), type: agent_type ? String(agent_type) : undefined } : undefined;
