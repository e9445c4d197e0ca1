import { tool as langchainTool } from "@langchain/core/tools";
import { tool as aiTool } from "ai";
import { expect, test } from "vitest";
import { z } from "zod";
import { withReview as withAiReview } from "../src/adapters/ai";
import { withReview as withLangchainReview } from "../src/adapters/langchain";
import { withHoldshort } from "./holdshort";

const t = withHoldshort();
const schema = z.object({ n: z.number() });
const pay = ({ n }) => `paid ${n}`;

const CALLS = {
  by_langchain(args) {
    const [tool] = withLangchainReview([langchainTool(pay, { name: "by_langchain", schema })], { holdshort: t.client });
    return tool.invoke(args);
  },
  by_ai(args) {
    const tools = { by_ai: aiTool({ inputSchema: schema, execute: pay }) };
    return withAiReview(tools, { holdshort: t.client, runId: "run" }).by_ai.execute(args, {
      toolCallId: "1",
      messages: [],
    });
  },
};

test.each(Object.keys(CALLS))(
  "%s, what was approved runs even if the caller's object changes meanwhile",
  async (name) => {
    const args = { n: 5 };
    const result = CALLS[name](args);
    await t.pending(`tool=${name}`);
    args.n = 500;
    await t.decide(`tool=${name}`, "approve");
    const output = await result;
    expect(output.content ?? output).toBe("paid 5");
  },
);
