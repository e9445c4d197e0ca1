// An OpenAI Agents SDK agent whose refunds wait for a person. Its model is scripted, so it needs no provider's key.
// Set HOLDSHORT_URL and HOLDSHORT_API_KEY, run it, and decide in the browser.
import { randomUUID } from "node:crypto";
import { withReview } from "@holdshort/sdk/openai-agents";
import { Agent, run, setTracingDisabled, tool } from "@openai/agents";
import { assistantMessage, functionCall, ScriptedModel } from "@openai/agents/testing";
import { z } from "zod";

setTracingDisabled(true);

const refund = tool({
  name: "issue_refund",
  description: "Refunds part or all of an order.",
  parameters: z.object({ order: z.number(), amount: z.number().positive() }),
  execute: ({ order, amount }) => `Refunded ${amount} on order ${order}.`,
});

const model = new ScriptedModel([
  [functionCall("issue_refund", { order: 1042, amount: 80 }, { callId: "call_0" })],
  [assistantMessage("Done.")],
]);

const tools = withReview([refund], { runId: ({ context }) => context.runId });
const agent = new Agent({ name: "Support", model, tools });

const { newItems } = await run(agent, "Order 1042 arrived broken. Please refund it.", {
  context: { runId: randomUUID() },
});
console.log(newItems.find(({ type }) => type === "tool_call_output_item").output);
