import { withReview } from "@holdshort/sdk/openai-agents";
import { Agent, run, setTracingDisabled, tool, Usage } from "@openai/agents";
import { assistantMessage, functionCall } from "@openai/agents/testing";

setTracingDisabled(true);

/** Runs the script, and returns the tool results that the model was shown. */
export async function drive({ pay, script, options, signal }) {
  let told;
  let turn = 0;
  const model = {
    async getResponse({ input }) {
      told = input.filter(({ type }) => type === "function_call_result").map(({ output }) => output.text);
      const calls = script[turn++]?.map(({ id, args }) => functionCall("pay", args, { callId: id }));
      return { usage: new Usage({ requests: 1 }), output: calls ?? [assistantMessage("Done.")] };
    },
  };
  const tools = withReview([tool({ ...pay, parameters: pay.schema })], options);
  await run(new Agent({ name: "Payer", model, tools }), "Pay the bills.", { signal });
  return { told };
}
