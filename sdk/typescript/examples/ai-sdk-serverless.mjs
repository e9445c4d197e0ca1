// A Vercel AI SDK chat in which no request waits for a person. Its model is scripted, so it needs no provider's key.
// Add a webhook channel for http://127.0.0.1:4100/webhook. Set HOLDSHORT_WEBHOOK_SECRET to its secret, set HOLDSHORT_URL
// and HOLDSHORT_API_KEY, and run this. Send a message, decide in the browser, and read the chat:
//   curl -d "Please refund order 1042." http://127.0.0.1:4100/chats/1
//   curl http://127.0.0.1:4100/chats/1
import { createServer } from "node:http";
import { text } from "node:stream/consumers";
import { webhookHandler, withReview } from "@holdshort/sdk/ai";
import { generateText, stepCountIs, tool } from "ai";
import { MockLanguageModelV3 } from "ai/test";
import { z } from "zod";

const issue_refund = tool({
  description: "Refunds part or all of an order.",
  inputSchema: z.object({ order: z.number(), amount: z.number().positive() }),
  execute: ({ order, amount }) => `Refunded ${amount} on order ${order}.`,
});

// It asks for a refund when the user writes, and repeats a tool's result.
const model = new MockLanguageModelV3({
  async doGenerate({ prompt }) {
    const { output } = prompt.at(-1).content.at(-1);
    const input = '{"order":1042,"amount":80}';
    const part = output
      ? { type: "text", text: JSON.stringify(output.value) }
      : { type: "tool-call", toolCallId: `call_${prompt.length}`, toolName: "issue_refund", input };
    const finishReason = { unified: output ? "stop" : "tool-calls" };
    return { content: [part], finishReason, usage: { inputTokens: {}, outputTokens: {} }, warnings: [] };
  },
});

// In your app, these two read and write your database.
const chats = new Map();
const load = (chatId) => chats.get(chatId) ?? [];
const append = (chatId, messages) => chats.set(chatId, [...load(chatId), ...messages]);

const tools = (chatId) => withReview({ issue_refund }, { runId: chatId, suspend: true });

async function reply(chatId, messages) {
  const result = await generateText({ model, messages, tools: tools(chatId), stopWhen: stepCountIs(5) });
  return result.responseMessages ?? result.response.messages;
}

async function onMessage(chatId, content) {
  await append(chatId, [{ role: "user", content }]);
  await append(chatId, await reply(chatId, await load(chatId)));
}

const onWebhook = webhookHandler({ tools, load, append, reply });

// The rest stands in for your platform's routing.
function transcript(chatId) {
  const lines = load(chatId).map(({ role, content }) => [role, role === "user" ? content : content[0]?.text]);
  return lines.map(([role, said]) => (said ? `${role}: ${said}\n` : "")).join("");
}

const port = process.env.PORT ?? 4100;
createServer(async (incoming, outgoing) => {
  const { method, url, headers } = incoming;
  const body = await text(incoming);
  if (url === "/webhook") {
    const response = await onWebhook(new Request(`http://127.0.0.1${url}`, { method: "POST", headers, body }));
    return outgoing.writeHead(response.status).end(await response.text());
  }
  const chatId = url.split("/").at(-1);
  if (method === "POST") await onMessage(chatId, body);
  outgoing.end(transcript(chatId));
}).listen(port, "127.0.0.1", () => console.log(`Listening on http://127.0.0.1:${port}`));
