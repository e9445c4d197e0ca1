import { randomUUID } from "node:crypto";
import { Annotation, Command, END, interrupt, START, StateGraph } from "@langchain/langgraph";
import { PostgresSaver } from "@langchain/langgraph-checkpoint-postgres";

/** The least that LangGraph does for a pause: one node that interrupts, and one resume that carries the decision. */
export async function openLangGraph(databaseUrl) {
  const checkpointer = PostgresSaver.fromConnString(databaseUrl);
  await checkpointer.setup();
  const graph = new StateGraph(Annotation.Root({ checkpoint: Annotation(), decision: Annotation() }))
    .addNode("gate", ({ checkpoint }) => ({ decision: interrupt(checkpoint.pending_action) }))
    .addEdge(START, "gate")
    .addEdge("gate", END)
    .compile({ checkpointer });

  return {
    async cycle(checkpoint) {
      const config = { configurable: { thread_id: randomUUID() }, durability: "exit" };
      const paused = await graph.invoke({ checkpoint }, config);
      if (!paused.__interrupt__) throw new Error("The graph did not pause.");
      const resumed = await graph.invoke(new Command({ resume: "approve" }), config);
      if (resumed.decision !== "approve") throw new Error("The graph did not resume.");
    },
    close: () => checkpointer.end(),
  };
}
