import { appendFileSync, copyFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { webhookHandler, withReview } from "@holdshort/sdk/ai";
import * as ai from "ai";
import { MockLanguageModelV3 } from "ai/test";
import { eventAbout, SECRET } from "./webhook-event.mjs";

/** One request to a serverless app: the user's message, or the webhook for the review `resume`. */
async function serveChat({ folder, options, resume, replay }, prompt, tools, reply) {
  const file = join(folder, `${options.runId}.chat`);
  const append = (_, messages) => appendFileSync(file, `${JSON.stringify(messages)}\n`);
  const load = () =>
    readFileSync(file, "utf8")
      .trim()
      .split("\n")
      .flatMap((line) => JSON.parse(line));
  if (!resume && !replay) {
    append(options.runId, [{ role: "user", content: prompt }]);
    append(options.runId, await reply(options.runId, load()));
    return copyFileSync(file, `${file}.first`);
  }
  // A replay goes back to the chat as it was first saved.
  if (replay) copyFileSync(`${file}.first`, file);
  const id = resume ?? load().find(({ role }) => role === "tool").content[0].output.value.holdshort.review_id;
  const response = await webhookHandler({ tools: () => tools, load, append, reply, secret: SECRET })(eventAbout(id));
  if (!response.ok) throw new Error(await response.text());
}

const streamed = (part) =>
  part.type === "text"
    ? ["start", "delta", "end"].map((step) => ({ type: `text-${step}`, id: "text", delta: part.text }))
    : part;

/** Runs the script, and returns the tool results that the model was shown. */
export async function drive(job) {
  const { framework, pay, script, options, signal, stream, needsApproval, suspend } = job;
  if ("isStepCount" in ai !== (framework === "ai-7")) throw new Error("The wrong version of the SDK is loaded.");
  let told;
  let suspended;
  function reply({ prompt }) {
    const parts = prompt.flatMap(({ role, content }) => (role === "tool" ? content : []));
    if (prompt.some(({ content }) => content.length === 0)) throw new Error("The model was sent an empty message.");
    // A suspended call's result comes later, under an id of its own.
    const endingOf = ({ value }) =>
      parts.find(({ toolCallId }) => toolCallId === `review_${value?.holdshort?.review_id?.replaceAll("-", "")}`);
    const own = parts.filter(({ toolCallId }) => toolCallId.startsWith("call_"));
    told = own.map((part) => (endingOf(part.output) ?? part).output.value);
    suspended = told.some((value) => value?.holdshort?.reason === "pending");
    const turn = script.findIndex((_, index) => script.slice(0, index).flat().length === own.length);
    const content = ((!suspended && script[turn]) || []).map(({ id, args }) => ({
      type: "tool-call",
      toolCallId: id,
      toolName: "pay",
      input: JSON.stringify(args),
    }));
    const finishReason = { unified: content.length ? "tool-calls" : "stop" };
    if (suspended) content.push({ type: "text", text: "A payment is waiting." });
    return { content, finishReason, usage: { inputTokens: {}, outputTokens: {} }, warnings: [] };
  }
  const model = new MockLanguageModelV3({
    doGenerate: reply,
    doStream(request) {
      const { content, ...end } = reply(request);
      return { stream: ReadableStream.from([...content.flatMap(streamed), { type: "finish", ...end }]) };
    },
  });
  const own = ai.tool({ description: pay.description, inputSchema: pay.schema, execute: pay.execute, needsApproval });
  const tools = withReview({ pay: own }, { ...options, suspend });
  const call = { model, tools, prompt: "Pay the bills.", stopWhen: () => false };
  if (suspend) {
    await serveChat(job, call.prompt, tools, async (_, prompt) => {
      const result = await (stream ? ai.streamText : ai.generateText)({ ...call, prompt });
      return (await result.responseMessages) ?? (await result.response).messages;
    });
    // After a stale approval the model is not asked.
    return { told, suspended: suspended ?? true };
  }
  if (needsApproval) {
    const { content, response } = await ai.generateText(call);
    const { approvalId } = content.find(({ type }) => type === "tool-approval-request");
    const approval = { role: "tool", content: [{ type: "tool-approval-response", approvalId, approved: true }] };
    const saved = JSON.stringify([{ role: "user", content: call.prompt }, ...response.messages, approval]);
    for (const history of [saved, saved]) await ai.generateText({ ...call, prompt: JSON.parse(history) });
    return { told };
  }
  await (stream ? ai.streamText(call).text : ai.generateText({ ...call, abortSignal: signal }));
  return { told };
}
