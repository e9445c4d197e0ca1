"""An agent whose checkpoints outlast its process. Arguments: the SQLite file and the thread's id."""

import signal
import sys

from langchain_core.messages import AIMessage
from langchain_core.tools import tool
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.graph import START, MessagesState, StateGraph

from holdshort import Holdshort
from holdshort.langgraph import HoldshortMiddleware

# A shell makes its background jobs ignore this signal.
signal.signal(signal.SIGINT, signal.default_int_handler)


@tool
def pay(amount: int) -> None:
    """Pays."""
    print("paid", amount)


call = {"id": "call_0", "name": "pay", "args": {"amount": 1}}
graph = StateGraph(MessagesState)
graph.add_node("model", lambda _: {"messages": AIMessage("", tool_calls=[call])})
graph.add_node("tools", HoldshortMiddleware(Holdshort(), [pay]).tool_node())
graph.add_edge(START, "model").add_edge("model", "tools")

with SqliteSaver.from_conn_string(sys.argv[1]) as saver:
    agent, config = graph.compile(checkpointer=saver), {"configurable": {"thread_id": sys.argv[2]}}
    agent.invoke(None if agent.get_state(config).next else {"messages": "Go."}, config, durability="sync")
