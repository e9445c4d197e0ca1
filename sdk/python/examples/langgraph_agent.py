"""A LangGraph agent that asks before it refunds. Its model is a script, so it needs no model API key."""

from uuid import uuid4

from langchain_core.messages import AIMessage, ToolMessage
from langchain_core.tools import tool
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import tools_condition

from holdshort import Holdshort
from holdshort.langgraph import HoldshortMiddleware


@tool
def issue_refund(order: int, amount: float) -> str:
    """Pays money back to the customer."""
    return f"Refunded {amount:.2f} on order {order}."


def model(state: MessagesState):
    last = state["messages"][-1]
    if isinstance(last, ToolMessage):
        return {"messages": AIMessage(f"I was told: {last.content}")}
    call = {"id": "call_0", "name": "issue_refund", "args": {"order": 1042, "amount": 80}}
    return {"messages": AIMessage("", tool_calls=[call])}


graph = StateGraph(MessagesState)
graph.add_node("model", model)
graph.add_node("tools", HoldshortMiddleware(Holdshort(), [issue_refund]).tool_node())
graph.add_edge(START, "model")
graph.add_conditional_edges("model", tools_condition)
graph.add_edge("tools", "model")
agent = graph.compile(checkpointer=InMemorySaver())

print("Waiting for a decision.", flush=True)
state = agent.invoke({"messages": "Please refund order 1042."}, {"configurable": {"thread_id": str(uuid4())}})
print(state["messages"][-1].content)
