import asyncio
import sys

from langchain_core.messages import AIMessage, ToolMessage
from langchain_core.tools import ToolException, tool
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import tools_condition

from adapters import Amount
from holdshort.langgraph import HoldshortMiddleware


async def run(script, resuming):
    @tool
    def pay(amount: Amount, currency: str = "EUR") -> str:
        """Pays an amount."""
        return script.pay(amount, currency, ToolException)

    pay.handle_tool_error = True

    def model(state):
        messages = state["messages"]
        script.told |= {each.tool_call_id: each.content for each in messages if isinstance(each, ToolMessage)}
        turn = sum(isinstance(each, AIMessage) for each in messages)
        calls = [{"id": id, "name": "pay", "args": arguments} for id, arguments in script.calls(turn)]
        return {"messages": AIMessage("", id=f"turn_{turn}", tool_calls=calls)}

    graph = StateGraph(MessagesState)
    graph.add_node("model", model)
    graph.add_node("tools", HoldshortMiddleware(script.client, [pay], **script.options).tool_node())
    graph.add_edge(START, "model").add_conditional_edges("model", tools_condition).add_edge("tools", "model")
    given = None if resuming else {"messages": script.prompt}, {"configurable": {"thread_id": script.run_id}}

    def run_durably():
        with SqliteSaver.from_conn_string(str(script.folder / "state")) as saver:
            return graph.compile(checkpointer=saver).invoke(*given, durability="sync")

    if script.options["suspend"]:
        state = await asyncio.to_thread(run_durably)
    elif sys.version_info < (3, 11):
        state = await asyncio.to_thread(graph.compile().invoke, *given)
    else:
        state = await graph.compile().ainvoke(*given)
    return "__interrupt__" not in state
