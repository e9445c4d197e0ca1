import { randomUUID } from "node:crypto";
import { fileURLToPath } from "node:url";
import { createMCPClient } from "@ai-sdk/mcp";
import { Experimental_StdioMCPTransport } from "@ai-sdk/mcp/mcp-stdio";
import { AIMessage } from "@langchain/core/messages";
import { tool as langchainTool } from "@langchain/core/tools";
import { ToolNode } from "@langchain/langgraph/prebuilt";
import { loadMcpTools } from "@langchain/mcp-adapters";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import * as agents from "@openai/agents";
import { assistantMessage, functionCall, ScriptedModel } from "@openai/agents/testing";
import { generateText, stepCountIs } from "ai";
import { MockLanguageModelV3 } from "ai/test";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { z } from "zod";
import * as ai from "../../src/adapters/ai";
import * as langchain from "../../src/adapters/langchain";
import * as openai from "../../src/adapters/openai-agents";

const SERVER = { command: process.execPath, args: [fileURLToPath(new URL("mcp-server.mjs", import.meta.url))] };

/** `run` has a scripted model make one call, and returns what the model was told. */
const FRAMEWORKS = {
  "the AI SDK": {
    tool: ({ schema, execute }) => ({ inputSchema: schema, execute }),
    async mcpTool() {
      const client = await createMCPClient({ transport: new Experimental_StdioMCPTransport(SERVER) });
      onTestFinished(() => client.close());
      return (await client.tools()).act;
    },
    async run(tool, args, options) {
      const call = { type: "tool-call", toolCallId: "call_0", toolName: "act", input: JSON.stringify(args) };
      const model = new MockLanguageModelV3({
        doGenerate: ({ prompt }) => ({
          content: prompt.length === 1 ? [call] : [],
          finishReason: { unified: prompt.length === 1 ? "tool-calls" : "stop" },
          usage: { inputTokens: {}, outputTokens: {} },
          warnings: [],
        }),
      });
      const tools = ai.withReview({ act: tool }, options);
      await generateText({ model, tools, prompt: "Act.", stopWhen: stepCountIs(2) });
      return model.doGenerateCalls[1].prompt.at(-1).content[0].output;
    },
  },
  LangChain: {
    tool: ({ schema, execute }) => langchainTool(execute, { name: "act", schema }),
    async mcpTool() {
      const client = new Client({ name: "sample", version: "1.0.0" });
      await client.connect(new StdioClientTransport(SERVER));
      onTestFinished(() => client.close());
      return (await loadMcpTools("sample", client))[0];
    },
    async run(tool, args, { runId, holdshort }) {
      const node = new ToolNode(langchain.withReview([tool], { holdshort }));
      const asking = new AIMessage({ id: "asking", tool_calls: [{ id: "call_0", name: "act", args }] });
      return (await node.invoke([asking], { configurable: { thread_id: runId } }))[0].content;
    },
  },
  "OpenAI Agents": {
    tool: ({ schema, ...rest }) => agents.tool({ name: "act", description: "Acts.", parameters: schema, ...rest }),
    async mcpTool() {
      const server = new agents.MCPServerStdio({ ...SERVER, useStructuredContent: true });
      await server.connect();
      onTestFinished(() => server.close());
      return (await agents.getAllMcpTools([server]))[0];
    },
    async run(tool, args, options) {
      const model = new ScriptedModel([[functionCall("act", args, { callId: "call_0" })], [assistantMessage("Done.")]]);
      await agents.run(new agents.Agent({ name: "Actor", model, tools: openai.withReview([tool], options) }), "Act.");
      return model.lastCall.request.input.at(-1).output;
    },
  },
};

/** What runs is what was approved, and the recorded outcome is true. */
export function exactCases(world) {
  async function play({ run }, tool, args, ...decision) {
    const runId = randomUUID();
    const ours = `session_id=${runId}`;
    const [told] = await Promise.all([
      run(tool, args, { runId, holdshort: world.client }),
      decision.length > 0 && world.decide(ours, ...decision),
    ]);
    const [review] = await world.reviews(ours);
    return { told: JSON.stringify(told), review, status: review?.outcome?.status };
  }

  describe.each(Object.entries(FRAMEWORKS))("%s", (_, framework) => {
    test("a union that would drop part of the arguments runs nothing, as a call or as an edit", async () => {
      const all = z.object({ table: z.string() });
      const schema = z.object({ job: z.union([all, all.extend({ ids: z.array(z.number()) })]) });
      const execute = vi.fn();
      const tool = framework.tool({ schema, execute });
      const some = { job: { table: "carts", ids: [4, 5] } };
      const told = expect.stringContaining("would ignore the value of /job/ids");
      expect(await play(framework, tool, some)).toMatchObject({ told, review: undefined });
      const edited = await play(framework, tool, { job: { table: "carts" } }, "edit", { arguments: some });
      expect(edited).toMatchObject({ told, status: "failed" });
      expect(execute).not.toHaveBeenCalled();
    });

    test("the tool's own validator has the last word on a pattern", async () => {
      const schema = z.object({
        code: z.string().regex(/^[A-Z]+$/i),
        unit: z.union([z.string().trim().regex(/^kg$/), z.literal("g")]),
      });
      const tool = framework.tool({ schema, execute: ({ code, unit }) => `Did ${code} ${unit}.` });
      const edit = { arguments: { code: "xyz", unit: " kg" } };
      expect((await play(framework, tool, { code: "abc", unit: " kg" }, "edit", edit)).told).toContain("Did xyz kg.");
    });

    test("a value that the tool's validator trims or coerces is not refused, and the rest of the schema stays", async () => {
      const schema = z.object({
        lines: z.array(z.object({ count: z.coerce.number(), country: z.string().trim().length(2) })),
        memo: z.string().max(5),
      });
      const tool = framework.tool({ schema, execute: ({ lines }) => `Did ${lines[0].count + 1} ${lines[0].country}.` });
      const args = { lines: [{ count: "5", country: " DE " }], memo: "Rent" };
      expect((await play(framework, tool, args, "approve")).told).toContain("Did 6 DE.");
      const headers = { authorization: `Bearer ${world.env.HOLDSHORT_API_KEY}` };
      const { tools } = await (await fetch(`${world.server.url}/api/v1/tools`, { headers })).json();
      const { lines, memo } = tools.find(({ name }) => name === "act").input_schema.properties;
      expect(memo).toEqual({ type: "string", maxLength: 5 });
      expect(lines.items.properties.country).toEqual({ type: "string" });
    });

    test("an edit may use a pattern's /i, though the call did not", async () => {
      const schema = z.object({ sku: z.string().regex(/^[A-F]+$/i) });
      const tool = framework.tool({ schema, execute: ({ sku }) => `Did ${sku}.` });
      const played = await play(framework, tool, { sku: "ABC" }, "edit", { arguments: { sku: "def" } });
      expect(played.told).toContain("Did def.");
    });

    test("an MCP error is a failure, and an edit is told beside structured content", async () => {
      const tool = await framework.mcpTool();
      const failed = await play(framework, tool, { amount: 0 }, "approve");
      expect(failed).toMatchObject({ told: expect.stringContaining("Nothing to pay."), status: "failed" });
      const edited = await play(framework, tool, { amount: 5 }, "edit", { arguments: { amount: 7 } });
      expect(edited).toMatchObject({ told: expect.stringMatching(/(edited|changed).*paid\W+7/s), status: "succeeded" });
    });
  });

  describe("OpenAI Agents", () => {
    const framework = FRAMEWORKS["OpenAI Agents"];
    const schema = z.object({});
    const hangs = () => new Promise(() => {});
    const fails = () => Promise.reject(new Error("No funds."));

    test.each([
      ["timed out", { execute: hangs, timeoutMs: 1 }, "failed"],
      ["Too slow.", { execute: hangs, timeoutMs: 1, timeoutErrorFunction: () => "Too slow." }, "failed"],
      ["Try later.", { execute: fails, errorFunction: () => "Try later." }, "failed"],
      ["Paid.", { execute: () => "Paid.", errorFunction: () => "Try later.", timeoutMs: 60_000 }, "succeeded"],
    ])("the result %j is recorded truly", async (text, own, status) => {
      const played = await play(framework, framework.tool({ schema, ...own }), {}, "approve");
      expect(played).toMatchObject({ told: expect.stringContaining(text), status });
    });

    test("an error of one block from a server of your own is a failure", async () => {
      const server = {
        name: "own",
        listTools: async () => [{ name: "act", inputSchema: { type: "object", properties: {} } }],
        callTool: async () => Object.assign([{ type: "text", text: "No funds." }], { isError: true }),
      };
      const [tool] = await agents.getAllMcpTools([server]);
      const run = (tool, args, options) => framework.run(tool, args, { ...options, mcpServers: [server] });
      const played = await play({ run }, tool, {}, "approve");
      expect(played).toMatchObject({ told: expect.stringContaining("No funds."), status: "failed" });
    });

    test("a pattern that is the tool's only check still refuses a call", async () => {
      const properties = { code: { type: "string", pattern: "^only$" } };
      const plain = { type: "object", properties, required: ["code"], additionalProperties: false };
      const played = await play(framework, framework.tool({ schema: plain, execute: vi.fn() }), { code: "other" });
      expect(played).toMatchObject({ told: expect.stringContaining("did not run"), review: undefined });
    });

    test("an argument that an MCP tool does not list is pointed out", async () => {
      const { review } = await play(framework, await framework.mcpTool(), { amount: 5, dry_run: true }, "reject", {
        note: "No.",
      });
      expect(JSON.stringify(review.warnings)).toContain("dry_run");
    });
  });
}
