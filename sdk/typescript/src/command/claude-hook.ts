import { createHash } from "node:crypto";
import { mkdir, readFile, rm, writeFile } from "node:fs/promises";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { text as readAll } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { Holdshort } from "../client.js";
import { messageOf } from "../errors.js";
import { isRecord, parseExact, stringifyExact } from "../json.js";
import { outcomeOf } from "../outcome.js";
import type { Continuation } from "../types.js";
import { declined, failedClosed, isEdited, stillPending } from "../verdict.js";
import { callKey, REPEAT_IT } from "./call-key.js";
import { changesNothing, type Input, isPresentedAsBash, splitLabel } from "./claude-tools.js";

const MAX_CONTEXT_LENGTH = 10_000;

const answer = (fields: object) =>
  `${stringifyExact({ hookSpecificOutput: { hookEventName: "PreToolUse", ...fields } })}\n`;
const deny = (reason: string) => answer({ permissionDecision: "deny", permissionDecisionReason: reason });

/** Where the hook that allowed a call leaves what the later hook needs to report on it. */
function receiptOf({ session_id, agent_id, tool_use_id }: Input): string {
  const name = createHash("sha256")
    .update(JSON.stringify([session_id, agent_id, tool_use_id]))
    .digest("hex");
  return join(process.env.XDG_STATE_HOME || join(homedir(), ".local/state"), "holdshort", name);
}

/** A subagent has its parent's session id, and an `agent_id` of its own. */
function whoAsks({ agent_id, agent_type }: Input): string {
  const name = agent_id ? `Claude Code subagent ${agent_id}` : "Claude Code";
  return agent_type ? `${name} (${agent_type})` : name;
}

/** Why Claude Code would not run the edit as it was approved, if it would not. */
async function whyEditIsLost(input: Input, argumentsText: string): Promise<string | null> {
  if (stringifyExact(parseExact(argumentsText)) !== JSON.stringify(JSON.parse(argumentsText)))
    return "The edit holds a number that Claude Code would round.";
  if (await isPresentedAsBash(input))
    return `A reviewer edited the call to ${argumentsText}, but Claude Code would run the original. Make the edited call instead.`;
  return null;
}

async function allow(input: Input, decided: Continuation): Promise<string> {
  const { review, attemptId, message, argumentsText = "" } = decided;
  const edited = isEdited(review);
  const error = edited && (await whyEditIsLost(input, argumentsText));
  if (error) {
    await decided.report({ status: "failed", error });
    return deny(`${input.tool_name} did not run. ${error}`);
  }
  const receipt = receiptOf(input);
  // Without a receipt the call is still approved. Its outcome then shows as unknown.
  await mkdir(dirname(receipt), { recursive: true, mode: 0o700 })
    .then(() => writeFile(receipt, JSON.stringify({ id: review.id, attemptId }), { mode: 0o600 }))
    .catch((error) => console.error(`holdshort-agent: ${messageOf(error)}`));
  // "allow" skips Claude Code's own prompt, which is right only if a person has looked at the call.
  if (!edited && review.decision?.by.type !== "user") return "";
  // A repeat runs under the label that the reviewer saw.
  const { label } = splitLabel(input);
  const description = review.payload?.pause_reason ?? label;
  const approved = { description, ...decided.tool_call?.arguments };
  return answer({
    permissionDecision: "allow",
    permissionDecisionReason: `Approved in Holdshort, review #${review.number}.`,
    updatedInput: edited || description !== label ? approved : undefined,
    additionalContext: message.slice(0, MAX_CONTEXT_LENGTH),
  });
}

async function gate(client: Holdshort, input: Input, until: number): Promise<string> {
  const { session_id, agent_id, tool_name: tool, cwd } = input;
  const { args, label } = splitLabel(input);
  if (typeof tool !== "string" || !args) throw new Error("The hook's input has no tool_name or no tool_input.");
  try {
    const review = await client.post({
      session_id: typeof session_id === "string" ? session_id : undefined,
      dedupe_key: callKey([session_id, agent_id, cwd], tool, stringifyExact(args)),
      agent_id: whoAsks(input),
      pause_reason: label,
      context_snapshot: { working_directory: cwd },
      pending_action: { tool, arguments: args },
    });
    const decided = await client.resume(review, { waitMs: until - performance.now() });
    if (!decided) return deny(`${stillPending(tool, review).message} ${REPEAT_IT}`);
    return decided.action === "run" ? await allow(input, decided) : deny((await declined(decided)).message);
  } catch (error) {
    return deny(failedClosed(tool, error, null).message);
  }
}

async function report(client: Holdshort, input: Input): Promise<void> {
  const receipt = receiptOf(input);
  const saved = await readFile(receipt, "utf8").catch(() => null);
  if (!saved) return;
  const { id, attemptId } = JSON.parse(saved) as { id: string; attemptId: string };
  const failed = input.hook_event_name === "PostToolUseFailure";
  await client.report(
    id,
    attemptId,
    failed ? { status: "failed", error: input.error } : outcomeOf("succeeded", input.tool_response),
  );
  await rm(receipt, { force: true });
}

/** What to print. Claude Code runs the tool if its hook is killed or fails, so every way out of here is an explicit answer. */
export async function claudeHook(limitMs: number, gatesReads: boolean): Promise<string> {
  // performance.now() counts from the start of the process, as the host's limit does.
  const margin = Math.min(limitMs / 5, 3000);
  let refuse = deny;

  async function handle(): Promise<string> {
    const text = (await readAll(process.stdin)).replace(/^\ufeff/, "");
    const input = parseExact(text);
    if (!isRecord(input)) throw new Error("The hook's input is not a JSON object.");
    const event = input.hook_event_name ?? "PreToolUse";
    const client = () => new Holdshort({ retryMs: Math.min(limitMs / 4, 10_000) });
    if (event === "PreToolUse")
      return !gatesReads && changesNothing(input) ? "" : gate(client(), input, limitMs - 2 * margin);
    // There is nothing left to deny.
    refuse = (reason) => {
      console.error(`holdshort-agent: ${reason}`);
      return "";
    };
    if (event === "PostToolUse" || event === "PostToolUseFailure") await report(client(), input);
    return "";
  }

  return Promise.race([
    handle().catch((error) => refuse(`Holdshort's hook failed: ${messageOf(error)}`)),
    sleep(Math.max(0, limitMs - margin - performance.now())).then(() =>
      refuse(`Holdshort did not answer in time. ${REPEAT_IT}`),
    ),
  ]);
}
