import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { deserialize, serialize } from "node:v8";
import { withReview } from "@holdshort/sdk/langchain";
import { BaseChatModel } from "@langchain/core/language_models/chat_models";
import { AIMessage } from "@langchain/core/messages";
import { tool } from "@langchain/core/tools";
import { Command, MemorySaver, MessagesAnnotation, StateGraph } from "@langchain/langgraph";
import { ToolNode, toolsCondition } from "@langchain/langgraph/prebuilt";
import { createAgent } from "langchain";

class FileSaver extends MemorySaver {
  constructor(file) {
    super();
    this.file = file;
    if (existsSync(file)) Object.assign(this, deserialize(readFileSync(file)));
  }
  async #saved(change) {
    const result = await change;
    writeFileSync(`${this.file}.new`, serialize({ storage: this.storage, writes: this.writes }));
    renameSync(`${this.file}.new`, this.file);
    return result;
  }
  put = (...args) => this.#saved(super.put(...args));
  putWrites = (...args) => this.#saved(super.putWrites(...args));
}

class ScriptedModel extends BaseChatModel {
  constructor(script) {
    super({});
    this.script = script;
  }
  _llmType() {
    return "scripted";
  }
  bindTools = () => this;
  async _generate(messages) {
    const turn = messages.filter(({ type }) => type === "ai").length;
    const tool_calls = (this.script[turn] ?? []).map((call) => ({ ...call, name: "pay", type: "tool_call" }));
    return { generations: [{ text: "", message: new AIMessage({ id: `message_${turn}`, content: "", tool_calls }) }] };
  }
}

function graphOf(framework, model, tools, checkpointer) {
  if (framework === "langchain") return createAgent({ model, tools, checkpointer }).graph;
  return new StateGraph(MessagesAnnotation)
    .addNode("model", async ({ messages }) => ({ messages: [await model.invoke(messages)] }))
    .addNode("tools", new ToolNode(tools))
    .addEdge("__start__", "model")
    .addConditionalEdges("model", toolsCondition)
    .addEdge("tools", "model")
    .compile({ checkpointer });
}

/** Runs the script, and returns the tool results that the model was shown, or else the first interrupt. */
export async function drive({ framework, folder, pay, script, options, signal, suspend, resume }) {
  const { runId, ...rest } = options;
  const tools = withReview([tool(pay.execute, pay)], { ...rest, suspend });
  const graph = graphOf(framework, new ScriptedModel(script), tools, new FileSaver(join(folder, `${runId}.saved`)));
  let from = { configurable: { thread_id: runId } };
  let input = { messages: [{ role: "user", content: "Pay the bills." }] };
  if (resume) input = new Command({ resume });
  else {
    // A thread that has been run before goes back to the checkpoint before its first calls.
    for await (const { next, config } of graph.getStateHistory(from))
      if (next.includes("tools")) [from, input] = [config, null];
  }
  const { messages, __interrupt__ } = await graph.invoke(input, { ...from, signal, durability: "sync" });
  if (__interrupt__) return { suspended: true, interrupt: __interrupt__[0].value };
  return { told: messages.filter(({ type }) => type === "tool").map(({ content }) => content) };
}
