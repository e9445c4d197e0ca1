import asyncio
import re
import signal
import sys

import pytest
from conftest import PACKAGE, background
from langchain.agents import create_agent
from langchain_core.language_models.fake_chat_models import GenericFakeChatModel
from langchain_core.messages import AIMessage, ToolMessage
from langchain_core.tools import tool
from langgraph.checkpoint.memory import InMemorySaver
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import tools_condition
from langgraph.types import Command

from holdshort import Holdshort
from holdshort.langgraph import HoldshortMiddleware

START_INPUT = {"messages": "Go."}


class Script(GenericFakeChatModel):
    def bind_tools(self, tools, **options):
        return self


def turn(*amounts, look=False):
    calls = [{"id": f"call_{i}", "name": "pay", "args": {"amount": amount}} for i, amount in enumerate(amounts)]
    return AIMessage("", tool_calls=[*calls, *([{"id": "look", "name": "look", "args": {}}] if look else [])])


def told(state):
    return [message for message in state["messages"] if isinstance(message, ToolMessage)]


@pytest.fixture
def ran():
    return []


@pytest.fixture
def config(unique):
    return {"configurable": {"thread_id": unique}}


@pytest.fixture(params=["tool_node", "create_agent"])
def build(request, holdshort, ran):
    @tool
    def pay(amount: float) -> str:
        """Pays."""
        ran.append(amount)
        return f"Paid {amount}"

    @tool
    def look() -> str:
        """Needs no approval."""
        ran.append("look")
        return "Looked"

    def build(*turns, client=holdshort, **options):
        model = Script(messages=iter([*turns, *(AIMessage("Done.") for _ in range(3))]))
        middleware = HoldshortMiddleware(client, [pay], **options)
        if request.param == "create_agent":
            return create_agent(model, [pay, look], middleware=[middleware], checkpointer=InMemorySaver())
        graph = StateGraph(MessagesState)
        graph.add_node("model", lambda state: {"messages": model.invoke(state["messages"])})
        graph.add_node("tools", middleware.tool_node([look]))
        graph.add_edge(START, "model").add_conditional_edges("model", tools_condition).add_edge("tools", "model")
        return graph.compile(checkpointer=InMemorySaver())

    return build


def by_amount(reviews):
    return {review["tool_call"]["arguments"]["amount"]: review for review in reviews}


@pytest.mark.parametrize("awaited", [False, True])
def test_parallel_calls_get_their_own_decisions(build, operator, config, ran, awaited):
    if awaited and sys.version_info < (3, 11):
        pytest.skip("LangGraph gives async code its config only from Python 3.11.")
    agent = build(turn(1, 2, 3, 4))
    run = (lambda *args: asyncio.run(agent.ainvoke(*args))) if awaited else agent.invoke
    result = background(run, START_INPUT, config)
    pending = by_amount(operator.pending(4))
    operator.decide("answer", pending[4], answer="Send a voucher.")
    operator.decide("reject", pending[3], note="Too much.")
    operator.decide("edit", pending[2], '{"amount": 20}')
    operator.decide("approve", pending[1])
    approved, edited, rejected, answered = replies = told(result())
    assert sorted(ran) == [1, 20]
    assert [reply.status for reply in replies] == ["success", "success", "error", "error"]
    assert approved.content == "Paid 1.0"
    assert "amount changed from 2 to 20" in edited.content
    assert "Too much." in rejected.content
    assert "Send a voucher." in answered.content
    assert len({review["group_id"] for review in operator.reviews()}) == 1


def test_a_reused_call_id_inherits_nothing(build, operator, config, ran):
    result = background(build(turn(5), turn(500), turn(5)).invoke, START_INPUT, config)
    for decision in ("approve", "reject", "reject"):
        operator.decide(decision)
    result()
    assert (ran, len(operator.reviews())) == ([5], 3)


def test_suspending_and_replaying_run_nothing_twice(build, operator, config, ran):
    agent = build(turn(1, 2, look=True), suspend=True)
    [pause] = agent.invoke(START_INPUT, config)["__interrupt__"]
    paused = agent.get_state(config).config
    pending = by_amount(operator.pending(2))
    assert {review["id"] for review in pause.value["reviews"]} == {review["id"] for review in pending.values()}
    operator.decide("edit", pending[1], '{"amount": 10}')
    assert agent.invoke(Command(resume="approve"), config)["__interrupt__"]
    assert ran == []
    operator.decide("approve", pending[2])
    first = told(agent.invoke(None, config))
    assert sorted(ran, key=str) == [10, 2, "look"]
    again = told(agent.invoke(None, paused))
    assert [reply.status for reply in (*first, *again)] == ["success"] * 6
    assert re.search("ran earlier.*edited.*Paid 10", again[0].content, re.DOTALL)
    assert re.search("ran earlier.*Paid 2", again[1].content, re.DOTALL)
    assert (ran.count(10), ran.count(2), len(operator.reviews())) == (1, 1, 2)


def test_expiry(build, config, ran):
    [reply] = told(build(turn(1), fields={"timeout_threshold": 1}).invoke(START_INPUT, config))
    assert ("Nobody answered" in reply.content, ran) == (True, [])


def test_an_edit_that_the_tool_would_round(build, operator, config, ran):
    result = background(build(turn(1)).invoke, START_INPUT, config)
    operator.decide("edit", arguments='{"amount": 9007199254740993}')
    assert ("rounded" in told(result())[0].content, ran) == (True, [])


@pytest.mark.parametrize("reply", [None, (500, b"{}"), (200, b"<html>")])
def test_no_server(build, stand_in, config, ran, reply):
    client = Holdshort(stand_in(lambda *_: reply), retry_for=0)
    [message] = told(build(turn(1), client=client).invoke(START_INPUT, config))
    assert (message.status, "did not run" in message.content, ran) == ("error", True, [])


def test_killed_and_restarted_while_waiting(spawn, operator, tmp_path, unique):
    command = PACKAGE / "tests/durable_agent.py", tmp_path / "checkpoints.sqlite", unique
    agent = spawn(*command)
    [review] = operator.pending()
    agent.kill()
    agent.wait()
    again = spawn(*command)
    operator.decide("edit", review, '{"amount": 2}')
    assert again.communicate(timeout=40)[0] == "paid 2\n"
    assert len(operator.reviews()) == 1


def test_ctrl_c_withdraws(spawn, operator, tmp_path, unique):
    agent = spawn(PACKAGE / "tests/durable_agent.py", tmp_path / "checkpoints.sqlite", unique)
    [review] = operator.pending()
    agent.send_signal(signal.SIGINT)
    assert agent.communicate(timeout=40)[0] == ""
    assert operator.read(review["id"])["status"] == "withdrawn"
