// A LangChain agent whose refunds wait for a person. Its model is scripted, so it needs no provider's key.
// Set HOLDSHORT_URL and HOLDSHORT_API_KEY, run it, and decide in the browser.
import { withReview } from "@holdshort/sdk/langchain";
import { AIMessage, createAgent, fakeModel, tool } from "langchain";
import { z } from "zod";

const refund = tool(({ order, amount }) => `Refunded ${amount} on order ${order}.`, {
  name: "issue_refund",
  description: "Refunds part or all of an order.",
  schema: z.object({ order: z.number(), amount: z.number().positive() }),
});

const model = fakeModel()
  .respondWithTools([{ name: "issue_refund", args: { order: 1042, amount: 80 } }])
  .respond(new AIMessage("Done."));

const agent = createAgent({ model, tools: withReview([refund]) });

const { messages } = await agent.invoke({ messages: "Order 1042 arrived broken. Please refund it." });
console.log(messages.find(({ type }) => type === "tool").content);
