import { hostname, userInfo } from "node:os";
import type { Holdshort } from "../../client.js";
import { hasCode, messageOf } from "../../errors.js";
import { parseExact, stringifyExact } from "../../json.js";
import type { Continuation, Envelope } from "../../types.js";
import { declined, failedClosed, isEdited, stillPending } from "../../verdict.js";
import { callKey, REPEAT_IT } from "../call-key.js";
import { callOf, type Host, type Input } from "./host.js";
import { callIdOf, idOfUse } from "./report.js";
import { Session } from "./session.js";

/** No host tells its hook who is signed in, so the review names the account that runs it. */
function developer(): string {
  try {
    return `${userInfo().username} on ${hostname()}`;
  } catch {
    return `An account without a name, on ${hostname()}`;
  }
}

async function checkpointOf(host: Host, input: Input): Promise<Envelope> {
  const { session_id, cwd } = input;
  const { tool, args, label } = callOf(host, input);
  const subagent = await host.subagentOf(input);
  const who = subagent ? `${host.name} subagent ${subagent.id}` : host.name;
  const type = subagent?.type ?? input.agent_type;
  const prompts = await new Session(input).prompts();
  return {
    session_id: typeof session_id === "string" ? session_id : undefined,
    dedupe_key: callKey([session_id, subagent?.id, cwd], tool, stringifyExact(args)),
    agent_id: (type ? `${who} (${type})` : who).slice(0, 256),
    requested_by: process.env.HOLDSHORT_REQUESTED_BY?.trim() || undefined,
    pause_reason: label,
    messages: prompts.length ? prompts.map((content) => ({ role: "user", content })) : undefined,
    context_snapshot: { working_directory: cwd, developer: developer() },
    pending_action: { tool, arguments: args },
  };
}

const wouldBeRounded = (text: string) => stringifyExact(parseExact(text)) !== JSON.stringify(JSON.parse(text));

async function allow(host: Host, input: Input, decided: Continuation): Promise<object | null> {
  const { review, attemptId, argumentsText = "" } = decided;
  const { tool, label } = callOf(host, input);
  const edited = isEdited(review);
  // A repeat runs under the label that the reviewer saw.
  const description = label === undefined ? label : (review.payload?.pause_reason ?? label);
  const approved = { ...(description !== undefined && { description }), ...decided.tool_call?.arguments };
  const refuse = async (error: string) => {
    await decided.report({ status: "failed", error }).catch(() => {});
    return host.deny(`${tool} did not run. ${error}`);
  };

  if (edited) {
    const why = wouldBeRounded(argumentsText)
      ? "would round a number in it"
      : await host.whyEditIsLost(input, approved);
    const note = review.decision?.note ? ` Their note: ${review.decision.note}` : "";
    if (why)
      return refuse(
        `A reviewer edited the call to ${argumentsText}, but ${host.name} ${why}. Make the edited call instead.${note}`,
      );
  }

  const isByPerson = review.decision?.by.type === "user" || review.decision?.grant !== undefined;
  const message = edited || isByPerson ? decided.message : undefined;
  const { tool_name, tool_use_id, transcript_path } = input;
  const callId = callIdOf(host, { ...input, tool_input: approved });
  const call = { tool_name, tool_use_id, transcript_path };
  try {
    await new Session(input).addReceipt({ reviewId: review.id, attemptId, callId, call, message });
  } catch (error) {
    if (host.tellAfterwards && (edited || review.decision?.note))
      return refuse(`The reviewer's edit or note could not be kept for the model. ${messageOf(error)}`);
    // The call is still approved. Its outcome will show as unknown.
    console.error(`holdshort-agent: ${messageOf(error)}`);
  }
  // An allow may skip the host's own prompt, which is right only if a person has looked at the call, or granted it.
  if (message === undefined) return null;
  const isChanged = edited || description !== label;
  return host.allow({ reviewNumber: review.number, input: isChanged ? approved : undefined, message });
}

/** Codex asks again about a patch inside a shell command, which the reviewer of that command has read. */
async function isPartOfApproved(input: Input): Promise<boolean> {
  if (!input.parent_tool_use_id || input.tool_name !== "apply_patch") return false;
  const callId = idOfUse(input, input.parent_tool_use_id);
  return (await new Session(input).receipts()).some((each) => each.callId === callId && each.message !== undefined);
}

/** The answer to a call that is about to run, or null to leave it to the host. `until` is by `performance.now()`. */
export async function gate(
  client: Holdshort,
  host: Host,
  input: Input,
  { until, signal }: { until: number; signal: AbortSignal },
): Promise<object | null> {
  const { tool } = callOf(host, input);
  if (await isPartOfApproved(input)) return null;
  const checkpoint = await checkpointOf(host, input);
  for (;;) {
    try {
      const review = await client.post(checkpoint, { signal });
      const decided = await client.resume(review, { waitMs: until - performance.now(), signal });
      if (!decided) return host.deny(`${stillPending(tool, review).message} ${REPEAT_IT}`);
      if (decided.action === "run") return await allow(host, input, decided);
      return host.deny((await declined(decided)).message);
    } catch (error) {
      // An identical call that waited beside this one took the decision, so this one needs a review of its own.
      if (hasCode(error, "already_resumed") && performance.now() < until) continue;
      return host.deny(failedClosed(tool, error, null).message);
    }
  }
}
