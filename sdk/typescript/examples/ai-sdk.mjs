// A Vercel AI SDK agent whose refunds wait for a person. Its model is scripted, so it needs no provider's key.
// Set HOLDSHORT_URL and HOLDSHORT_API_KEY, run it, and decide in the browser.
import { randomUUID } from "node:crypto";
import { withReview } from "@holdshort/sdk/ai";
import { generateText, tool } from "ai";
import { MockLanguageModelV3 } from "ai/test";
import { z } from "zod";

const issue_refund = tool({
  description: "Refunds part or all of an order.",
  inputSchema: z.object({ order: z.number(), amount: z.number().positive() }),
  execute: ({ order, amount }) => `Refunded ${amount} on order ${order}.`,
});

const model = new MockLanguageModelV3({
  doGenerate: {
    content: [
      { type: "tool-call", toolCallId: "call_0", toolName: "issue_refund", input: '{"order":1042,"amount":80}' },
    ],
    finishReason: { unified: "tool-calls" },
    usage: { inputTokens: {}, outputTokens: {} },
    warnings: [],
  },
});

const { toolResults } = await generateText({
  model,
  tools: withReview({ issue_refund }, { runId: randomUUID() }),
  prompt: "Order 1042 arrived broken. Please refund it.",
});
console.log(toolResults[0].output);
