import type { Holdshort } from "../../client.js";
import { stringifyExact } from "../../json.js";
import { callKey } from "../call-key.js";
import { callOf, type Host, type Input } from "./host.js";
import { Session } from "./session.js";

export const idOfUse = ({ agent_id }: Input, toolUseId: unknown): string => stringifyExact([agent_id, toolUseId]);

/** The same before and after a call. Gemini CLI gives a call no id, so there it is known by what ran. */
export function callIdOf(host: Host, input: Input): string {
  if (input.tool_use_id) return idOfUse(input, input.tool_use_id);
  const { tool, args } = callOf(host, input);
  return callKey(input.cwd, tool, stringifyExact(args));
}

/** Reports how a call ended, for its own review and that of the shell command it was part of. */
export async function report(connect: () => Holdshort, host: Host, input: Input, answer: (reply: object) => void) {
  const outcome = await host.outcomeOf(input);
  // Its receipt stays, since the host's transcript may tell later.
  if (!outcome) return;
  const receipts = await new Session(input).receipts();
  const outer = input.parent_tool_use_id ? [idOfUse(input, input.parent_tool_use_id)] : [];
  for (const callId of [callIdOf(host, input), ...outer]) {
    for (const receipt of receipts) {
      if (receipt.callId !== callId || !(await receipt.take())) continue;
      // The model is told even if Holdshort cannot be reached now.
      if (receipt.message && host.tellAfterwards) answer(host.tellAfterwards(receipt.message));
      await connect().report(receipt.reviewId, receipt.attemptId, outcome);
      break;
    }
  }
}

/** Reports the calls that the host has said nothing of, as far as its transcript tells how they ended. */
export async function reportTheRest(connect: () => Holdshort, host: Host, input: Input): Promise<void> {
  for (const { reviewId, attemptId, call, take } of await new Session(input).receipts()) {
    const outcome = await host.outcomeOf(call);
    if (outcome && (await take())) await connect().report(reviewId, attemptId, outcome);
  }
}
