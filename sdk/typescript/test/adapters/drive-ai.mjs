import { withReview } from "@holdshort/sdk/ai";
import * as ai from "ai";
import { MockLanguageModelV3 } from "ai/test";

/** Runs the script, and returns the tool results that the model was shown. */
export async function drive({ framework, pay, script, options, signal, stream, needsApproval }) {
  if ("isStepCount" in ai !== (framework === "ai-7")) throw new Error("The wrong version of the SDK is loaded.");
  let told;
  function reply({ prompt }) {
    const results = prompt.filter(({ role }) => role === "tool");
    told = results.flatMap(({ content }) => content.map(({ output }) => JSON.stringify(output.value)));
    const content = (script[results.length] ?? []).map(({ id, args }) => ({
      type: "tool-call",
      toolCallId: id,
      toolName: "pay",
      input: JSON.stringify(args),
    }));
    const finishReason = { unified: content.length ? "tool-calls" : "stop" };
    return { content, finishReason, usage: { inputTokens: {}, outputTokens: {} }, warnings: [] };
  }
  const model = new MockLanguageModelV3({
    doGenerate: reply,
    doStream(request) {
      const { content, ...end } = reply(request);
      return { stream: ReadableStream.from([...content, { type: "finish", ...end }]) };
    },
  });
  const own = ai.tool({ description: pay.description, inputSchema: pay.schema, execute: pay.execute, needsApproval });
  const tools = withReview({ pay: own }, options);
  const call = { model, tools, prompt: "Pay the bills.", stopWhen: () => told.length >= script.flat().length };
  if (needsApproval) {
    const { content, response } = await ai.generateText(call);
    const { approvalId } = content.find(({ type }) => type === "tool-approval-request");
    const approval = { role: "tool", content: [{ type: "tool-approval-response", approvalId, approved: true }] };
    const saved = JSON.stringify([{ role: "user", content: call.prompt }, ...response.messages, approval]);
    for (const history of [saved, saved]) await ai.generateText({ ...call, prompt: JSON.parse(history) });
    return told;
  }
  await (stream ? ai.streamText(call).text : ai.generateText({ ...call, abortSignal: signal }));
  return told;
}
