import { randomUUID } from "node:crypto";
import { AIMessage, ToolMessage } from "@langchain/core/messages";
import { tool as langchainTool } from "@langchain/core/tools";
import { Annotation, Command, MessagesAnnotation, StateGraph } from "@langchain/langgraph";
import { ToolNode } from "@langchain/langgraph/prebuilt";
import * as agents from "@openai/agents";
import { assistantMessage, functionCall, ScriptedModel } from "@openai/agents/testing";
import { describe, expect, test, vi } from "vitest";
import { z } from "zod";
import * as ai from "../../src/adapters/ai";
import * as langchain from "../../src/adapters/langchain";
import * as openai from "../../src/adapters/openai-agents";
import { NO_TRACING } from "./agent-process";

Object.assign(process.env, NO_TRACING);
agents.setTracingDisabled(true);

const schema = z.object({ amount: z.number() });

/** What only one framework has. */
export function ownCases(world) {
  const edit = (runId) => world.decide(`session_id=${runId}`, "edit", { arguments: { amount: 7 } });

  test("a tool that cannot be held is refused", () => {
    const options = { runId: "run" };
    const provided = { type: "provider", inputSchema: schema, execute() {} };
    expect(() => ai.withReview({ ask: { inputSchema: schema } }, options)).toThrow(/^ask .*no execute/);
    expect(() => ai.withReview({ search: provided }, options)).toThrow(/^search .*provider/);
    expect(() => langchain.withReview([{ type: "web_search" }])).toThrow(/^web_search cannot/);
    expect(() => openai.withReview([agents.webSearchTool()], options)).toThrow(/^web_search cannot/);
  });

  describe("the AI SDK", () => {
    test("without a run id, nothing runs", async () => {
      const execute = vi.fn();
      const { pay } = ai.withReview({ pay: { inputSchema: schema, execute } }, { runId: () => undefined });
      await expect(pay.execute({ amount: 5 }, { toolCallId: "call_0", messages: [] })).rejects.toThrow("needs a runId");
      expect(execute).not.toHaveBeenCalled();
    });

    test("a call that is posted again with a looser schema makes its preview once", async () => {
      const [runId, preview] = [randomUUID(), vi.fn(() => ({ title: "Send it" }))];
      const own = { inputSchema: z.object({ code: z.string().trim().max(2) }), execute: () => "Sent." };
      const { send_code } = ai.withReview({ send_code: own }, { runId, preview, holdshort: world.client });
      const input = (await send_code.inputSchema.validate({ code: " ab " })).value;
      const result = send_code.execute(input, { toolCallId: "call_0", messages: [] });
      const { payload } = await world.decide(`session_id=${runId}`, "approve");
      expect([await result, payload.preview, preview.mock.calls.length]).toEqual(["Sent.", { title: "Send it" }, 1]);
    });

    test.each([
      ["JSON cannot hold", { rate: Number.NaN }, 1],
      ["is replayed with a large number", { total: 1e20 }, 2],
    ])("a result that %s still reaches the model", async (_, result, runs) => {
      const runId = randomUUID();
      const toModelOutput = ({ output }) => ({ type: "json", value: output });
      const own = { inputSchema: schema, execute: () => result, toModelOutput };
      const { pay } = ai.withReview({ pay: own }, { runId, holdshort: world.client });
      const run = () => pay.execute({ amount: 5 }, { toolCallId: "call_0", messages: [] });
      const [first] = await Promise.all([run(), edit(runId)]);
      const output = runs === 1 ? first : await run();
      expect(output.result).toEqual(result);
      expect((await pay.toModelOutput({ output })).value).toContain(Object.keys(result)[0]);
    });

    test("a streaming tool with its own model output, in a conversation too big to post", async () => {
      const runId = randomUUID();
      const own = {
        inputSchema: z.object({ amount: z.number().transform((amount) => new Set([amount])) }),
        async *execute({ amount }) {
          yield { paid: [] };
          yield { paid: [...amount] };
        },
        toModelOutput: ({ output }) => ({ type: "text", value: `Paid ${output.paid}.` }),
      };
      const { pay } = ai.withReview({ pay: own }, { runId, holdshort: world.client });
      const messages = [
        ...Array(900).fill({ role: "user", content: "x".repeat(10_000) }),
        { role: "user", content: [{ type: "image", image: Buffer.alloc(9_000_000) }] },
      ];
      const { value } = await pay.inputSchema.validate({ amount: 5 });
      const [output] = await Promise.all([pay.execute(value, { toolCallId: "call_0", messages }), edit(runId)]);
      expect(ai.isNoted(output)).toBe(true);
      expect((await pay.toModelOutput({ output })).value).toBe(`${output.holdshort.message}\n\nResult: Paid 7.`);
    });
  });

  test("LangGraph: a tool's command keeps its update, after an edit and in a replay", async () => {
    const thread_id = randomUUID();
    const execute = vi.fn(({ amount }, { toolCall }) => {
      const messages = [new ToolMessage({ content: `Paid ${amount}.`, tool_call_id: toolCall.id })];
      return new Command({ update: { paid: amount, messages } });
    });
    const tools = langchain.withReview([langchainTool(execute, { name: "pay", schema })], { holdshort: world.client });
    const graph = new StateGraph(Annotation.Root({ ...MessagesAnnotation.spec, paid: Annotation() }))
      .addNode("tools", new ToolNode(tools))
      .addEdge("__start__", "tools")
      .compile();
    const asking = new AIMessage({ id: "saved", tool_calls: [{ id: "call_0", name: "pay", args: { amount: 5 } }] });
    const run = () => graph.invoke({ messages: [asking] }, { configurable: { thread_id } });
    const [first] = await Promise.all([run(), edit(thread_id)]);
    for (const { paid, messages } of [first, await run()]) {
      expect(paid).toBe(7);
      expect(messages.at(-1).content).toMatch(/(edited|changed).*Paid 7/s);
    }
    expect(execute).toHaveBeenCalledOnce();
  });

  test("OpenAI Agents: a RunState that is restored twice runs its tool once", async () => {
    const runId = randomUUID();
    const execute = vi.fn(({ amount }) => ({ paid: amount }));
    const own = { name: "pay", description: "Pays.", parameters: schema, outputSchema: z.object({ paid: z.number() }) };
    const tools = openai.withReview([agents.tool({ ...own, execute, needsApproval: true })], {
      runId: ({ context }) => context.runId,
      holdshort: world.client,
    });
    const done = [assistantMessage("Done.")];
    const model = new ScriptedModel([[functionCall("pay", { amount: 5 }, { callId: "call_0" })], done, done]);
    const agent = new agents.Agent({ name: "Payer", model, tools });
    const saved = (await agents.run(agent, "Pay.", { context: { runId } })).state.toString();
    async function restore() {
      const state = await agents.RunState.fromString(agent, saved);
      state.approve(state.getInterruptions()[0]);
      await agents.run(agent, state);
      return model.lastCall.request.input.at(-1).output.text;
    }
    expect((await Promise.all([restore(), edit(runId)]))[0]).toMatch(/(edited|changed).*"paid":7/s);
    expect(await restore()).toMatch(/ran earlier.*"paid":7/s);
    expect(execute).toHaveBeenCalledOnce();
  });
}
