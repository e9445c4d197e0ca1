import type { JSONValue, Tool } from "ai";
import { isRecord } from "../json.js";
import type { Attempt, NotRun } from "../types.js";
import { noticeOf, withNotice } from "./step.js";

/** A tool's output when there is something to tell the model. `result` is there only if the tool ran. */
export interface Noted<Output> {
  holdshort: {
    ran: boolean;
    reason?: NotRun["reason"];
    message: string;
    /** On a call that suspends and has not run. A webhook finds the call in the saved chat by it. */
    review_id?: string;
  };
  result?: Output;
}

export const isNoted = (output: unknown): output is Noted<unknown> =>
  isRecord(output) && isRecord(output.holdshort) && typeof output.holdshort.message === "string";

export const waitingOutput = (tool: string, review_id: string): Noted<never> => ({
  holdshort: {
    ran: false,
    reason: "pending",
    message: `${tool} has not run yet. It is waiting for a person's decision. Do not call it again for this: its result will be added to this conversation.`,
    review_id,
  },
});

export function outputOf(tool: string, attempt: Attempt<unknown>, suspend = false): unknown {
  if (attempt.ran) {
    const message = noticeOf(attempt);
    return message ? { holdshort: { ran: true, message }, result: attempt.result } : attempt.result;
  }
  const { reason, message, review } = attempt;
  if (!suspend || !review) return { holdshort: { ran: false, reason, message } };
  // The review is stored, so its webhook will come even though Holdshort is away just now.
  if (reason === "pending" || reason === "unavailable") return waitingOutput(tool, review.id);
  return { holdshort: { ran: false, reason, message, review_id: review.id } };
}

export async function finalOutput(output: unknown): Promise<unknown> {
  if (typeof output !== "object" || output === null || !(Symbol.asyncIterator in output)) return output;
  let last: unknown;
  for await (last of output as AsyncIterable<unknown>);
  return last;
}

export const modelOutputOf =
  (own: NonNullable<Tool["toModelOutput"]>): Tool["toModelOutput"] =>
  async (call) => {
    if (!isNoted(call.output)) return own(call);
    const { holdshort, result } = call.output;
    if (holdshort.review_id) return { type: "json", value: { holdshort } as JSONValue };
    if (!holdshort.ran) return { type: "text", value: holdshort.message };
    const shown = await own({ ...call, output: result });
    if (shown.type === "content")
      return { ...shown, value: [{ type: "text", text: holdshort.message }, ...shown.value] };
    const type = shown.type.startsWith("error") ? "error-text" : "text";
    return { type, value: withNotice(holdshort.message, "value" in shown ? shown.value : shown) };
  };
