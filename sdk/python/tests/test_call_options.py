"""Fields and preconditions for each call, the conversation, and results that stay out of Holdshort."""

import asyncio

import pytest
from conftest import background, until
from langchain.agents import create_agent
from langchain_core.messages import AIMessage, HumanMessage
from langchain_core.tools import tool
from langgraph.checkpoint.memory import InMemorySaver
from test_langgraph import Script, told

from holdshort import NotRunError
from holdshort.langgraph import HoldshortMiddleware


def payload_of(operator, review_id):
    return operator.http.get(f"/reviews/{review_id}/payload").json()


def test_fields_are_a_function_of_the_arguments_and_using_wins(holdshort, operator):
    def fields(args):
        return {"pause_reason": f"Pays {args.pop('amount')}", "task_id": "shop"}

    @holdshort.guard(fields=fields)
    def pay(amount: int): ...

    posted = payload_of(operator, pay.using(task_id="till").suspend(7))
    assert (posted["pause_reason"], posted["task_id"]) == ("Pays 7", "till")
    assert posted["pending_action"]["arguments"] == {"amount": 7}


def test_async_fields_need_an_async_function(holdshort, operator):
    async def fields(args):
        return {"pause_reason": "Awaited"}

    async def launch(): ...

    review = asyncio.run(holdshort.guard(launch, fields=fields).suspend())
    assert payload_of(operator, review)["pause_reason"] == "Awaited"
    with pytest.raises(TypeError, match="fields is async"):
        holdshort.guard(lambda: None, name="launch", fields=fields)()


@pytest.mark.parametrize("status", ["succeeded", "failed"])
def test_a_result_or_an_error_stays_out(holdshort, operator, status):
    @holdshort.guard(record_result=False)
    def read_chart() -> str:
        if status == "failed":
            raise LookupError("diagnosis")
        return "diagnosis"

    review = read_chart.suspend()
    operator.decide("approve")
    try:
        given = read_chart.resume(review)
    except LookupError as error:
        given = str(error)
    assert (given, operator.read(review)["outcome"]["status"]) == ("diagnosis", status)
    assert "diagnosis" not in str(operator.read(review))
    with pytest.raises(NotRunError, match=f"It {status}.*not recorded"):
        read_chart.resume(review)


@pytest.fixture
def build(holdshort):
    @tool
    def open_file(name: str) -> str:
        """Opens a file."""
        return f"Contents of {name}"

    def build(*names, **options):
        calls = [{"id": "call", "name": "open_file", "args": {"name": name}} for name in names]
        model = Script(messages=iter([*(AIMessage("", tool_calls=[call]) for call in calls), *["Done."] * 2]))
        middleware = HoldshortMiddleware(holdshort, [open_file], **options)
        return create_agent(model, [open_file], middleware=[middleware], checkpointer=InMemorySaver())

    return build


@pytest.fixture
def config(unique):
    return {"configurable": {"thread_id": unique, "user": "till"}}


def test_a_graph_sends_its_conversation_and_the_fields_of_the_call(build, operator, config):
    def fields(call, config):
        return {"pause_reason": f"{call.tool} {call.args['name']}", "task_id": config["configurable"]["user"]}

    attachment = HumanMessage([{"type": "file", "data": b"12345"}, {"type": "text", "text": "x" * 30_000}])
    history = [*(HumanMessage("y" * 19_000) for _ in range(40)), attachment, HumanMessage("Open it.")]
    build("a", fields=fields, suspend=True).invoke({"messages": history}, config)
    posted = payload_of(operator, operator.pending()[0]["id"])
    assert (posted["pause_reason"], posted["task_id"]) == ("open_file a", "till")
    *earlier, attached, asked, calling = posted["messages"]
    assert 20 < len(earlier) < 40
    assert attached["content"][0]["data"] == "[5 bytes]"
    assert attached["content"][1]["text"] == "[30000 characters, too long to include]"
    assert asked == {"role": "user", "content": "Open it."}
    assert calling["tool_calls"] == [{"id": "call", "name": "open_file", "args": {"name": "a"}}]


@pytest.mark.parametrize("suspend", [False, True])
def test_a_graphs_changed_precondition_goes_back_to_a_person(build, operator, config, suspend):
    versions = {"a": "1"}
    agent = build("a", preconditions=lambda call, _: {"file": versions[call.args["name"]]}, suspend=suspend)
    result = background(agent.invoke, {"messages": "Go."}, config)
    [first] = operator.pending()
    if suspend:
        result()
    versions["a"] = "2"
    operator.decide("approve", first)
    if suspend:
        assert agent.invoke(None, config)["__interrupt__"]
    until(lambda: operator.read(first["id"])["status"] == "pending")
    operator.decide("approve")
    [reply] = told(agent.invoke(None, config) if suspend else result())
    assert "Contents of a" in reply.content


def test_a_graphs_unrecorded_result_stays_out_of_later_calls(build, operator, config, monkeypatch):
    monkeypatch.setattr("holdshort._transcript._unrecorded", set())
    agent = build("a", "b", record_result=False, suspend=True)
    agent.invoke({"messages": "Go."}, config)
    paused = agent.get_state(config).config
    first = operator.decide("approve")
    assert "Contents of a" in told(agent.invoke(None, config))[0].content
    later = payload_of(operator, operator.pending()[0]["id"])
    assert later["messages"][2] == {"role": "tool", "name": "open_file", "content": "[not recorded]"}
    assert "Contents" not in str([later, operator.read(first)])
    [replayed] = told(agent.invoke(None, paused))
    assert (replayed.status, "It succeeded" in replayed.content) == ("success", True)
