import { randomUUID } from "node:crypto";
import { readdir } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { isRecord } from "../../json.js";
import { outcomeOf } from "../../outcome.js";
import { type Host, type Input, isOwnTool, type Subagent } from "./host.js";
import { recordsWith } from "./transcript.js";

/** The shell tool reports a command that failed as an ordinary result, with this below the output. */
const FAILED_COMMAND =
  /^(Exit Code: (?!0$)-?\d+|Signal: \w+)\n((Signal|Background PIDs|Process Group PGID): .*\n?)*(<\/untrusted_context>)?(?![\s\S])/m;
const CANCELLED_COMMAND = /^(<untrusted_context>\n)?Command was (automatically )?cancelled/;

/** It only tells Gemini CLI when to start the call. */
const unscheduled = (args: unknown) => isRecord(args) && { ...args, wait_for_previous: undefined };

async function isWaitingFor(transcript: string, { tool_name, tool_input }: Input): Promise<boolean> {
  let latest: Input[] = [];
  for await (const { toolCalls } of recordsWith<{ toolCalls?: Input[] }>(transcript, '"toolCalls"'))
    latest = toolCalls ?? latest;
  return latest.some(
    ({ status, name, args }) =>
      status === "scheduled" && name === tool_name && isDeepStrictEqual(unscheduled(args), unscheduled(tool_input)),
  );
}

/** The hook's input does not say who calls. But each subagent has a transcript, in which a call is written before it runs. */
async function subagentOf(input: Input): Promise<Subagent | undefined> {
  const { transcript_path, session_id } = input;
  if (typeof transcript_path !== "string" || typeof session_id !== "string") return undefined;
  const folder = join(dirname(transcript_path), session_id);
  const waiting: string[] = [];
  for (const file of await readdir(folder).catch(() => []))
    if (await isWaitingFor(join(folder, file), input)) waiting.push(basename(file, ".jsonl"));
  // An id that nobody else has keeps the call from taking another subagent's approval.
  if (waiting.length > 1) return { id: randomUUID(), type: `one of ${waiting.join(", ")}` };
  return waiting[0] ? { id: waiting[0] } : undefined;
}

export const gemini: Host = {
  name: "Gemini CLI",
  events: { BeforeAgent: "prompt", BeforeTool: "before", AfterTool: "after" },
  changeNothing: [
    "ask_user",
    "complete_task",
    "enter_plan_mode",
    "get_internal_docs",
    "glob",
    "grep_search",
    "list_background_processes",
    "list_directory",
    "read_background_output",
    "read_file",
    "read_many_files",
    "update_topic",
  ],
  labelled: ["run_shell_command"],
  subagentOf,
  // Gemini CLI may merge an edit over the original.
  whyEditIsLost({ tool_input }, approved) {
    const removed = Object.keys(tool_input ?? {}).filter((name) => !Object.hasOwn(approved, name));
    return removed.length ? `may keep ${removed.join(" and ")} from the original` : null;
  },
  deny: (reason) => ({ decision: "deny", reason }),
  allow: ({ input }) => ({
    decision: "allow",
    hookSpecificOutput: input && { hookEventName: "BeforeTool", tool_input: input },
  }),
  tellAfterwards: (additionalContext) => ({ hookSpecificOutput: { hookEventName: "AfterTool", additionalContext } }),
  outcomeOf(input) {
    if (!isRecord(input.tool_response)) return null;
    const { error, llmContent } = input.tool_response;
    if (error) return { status: "failed", error };
    const printed = isOwnTool(input, ["run_shell_command"]) ? String(llmContent) : "";
    return outcomeOf(
      FAILED_COMMAND.test(printed) || CANCELLED_COMMAND.test(printed) ? "failed" : "succeeded",
      llmContent,
    );
  },
};
