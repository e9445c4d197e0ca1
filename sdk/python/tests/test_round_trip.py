"""What runs is what was approved, whatever the types of the arguments."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date, datetime, timedelta, timezone
from decimal import Decimal
from enum import Enum
from http import HTTPStatus
from pathlib import Path
from typing import Annotated, Any, NamedTuple, TypedDict
from uuid import UUID, uuid4

import pytest
from conftest import background
from langchain_core.messages import AIMessage
from langchain_core.tools import InjectedToolCallId, StructuredTool, tool
from langgraph.graph import START, MessagesState, StateGraph
from langgraph.prebuilt import ToolRuntime
from pydantic import AfterValidator, BaseModel, Field, HttpUrl, PrivateAttr, SecretStr, field_validator, v1

from holdshort import NotRunError
from holdshort.langgraph import HoldshortMiddleware


@dataclass
class DropAll:
    table: str


@dataclass
class DropSome:
    table: str
    ids: list[int]


@dataclass
class Archive:
    table: str


class Job(BaseModel):
    table: str
    limit: Decimal = Decimal("1.50")
    tags: list[str] = Field(default_factory=list)
    force: bool = Field(False, exclude=True)
    _host: str = PrivateAttr("staging")


class Purge(Job):
    pass


class Aliased(BaseModel):
    table: str = Field(alias="tableName")


class Renamed(BaseModel):
    table: str = Field("all", serialization_alias="tableName")


class Strict(BaseModel, strict=True):
    day: date
    price: Decimal
    notes: dict[str, Any]


class Stamped(BaseModel):
    id: UUID = Field(default_factory=uuid4)


class Line(TypedDict):
    price: Decimal


class Node(TypedDict, total=False):
    line: Line
    children: "list[Node]"


class Pair(NamedTuple):
    node: Node


@dataclass
class Cart:
    lines: list[Line]
    pair: Pair | None = None


class Speed(Enum):
    SLOW = "slow"


class Rate(Enum):
    LOW = Decimal("0.10")


Lower = Annotated[str, AfterValidator(str.lower)]
City = Annotated[str, Field(pattern=r"^\w+$")]
NOON = datetime(2026, 1, 2, 12, tzinfo=timezone.utc)


def in_production():
    job = Job(table="carts")
    job._host = "production"
    return job


@pytest.fixture
def taking(holdshort):
    """A guarded function that returns its one argument."""

    def guard(hint):
        def take(it):
            return it

        take.__annotations__ = {"it": hint, "return": hint}
        return holdshort.guard(take)

    return guard


def refusal(call, *args):
    with pytest.raises(NotRunError) as caught:
        call(*args)
    assert caught.value.reason == "refused"
    return caught.value.message


@pytest.mark.parametrize(
    ("hint", "value"),
    [
        (DropAll | DropSome, DropSome("carts", [4, 5])),
        (list[Job], [Job(table="carts", limit=Decimal("0.10000000000000000001"))]),
        (Aliased, Aliased(tableName="carts")),
        (Renamed, Renamed(table="carts")),
        (Strict, Strict(day=date(2026, 1, 2), price=Decimal("1.10"), notes={"rate": 0.5})),
        (list[Line] | None, [{"price": Decimal("1.10")}]),
        (tuple[HttpUrl, timedelta, Path, Speed], (HttpUrl("https://a.test"), timedelta(2), Path("a"), Speed.SLOW)),
        (Cart, Cart([{"price": Decimal("1.10")}], Pair({"children": [{"line": {"price": Decimal(2)}}]}))),
        (dict[int, int], {1: 2**70 + 1}),
        (tuple[set[int], bytes], ({2, 10}, b"text")),
        (Iterable[int], [1, 2]),
        (Rate, Rate.LOW),
        (City, "Köln"),
        (Annotated[str, Field(pattern=re.compile("^[a-z]+$", re.IGNORECASE))], "Bonn"),
    ],
)
def test_a_value_comes_back_whole_and_so_does_its_replay(taking, operator, hint, value):
    take = taking(hint)
    review = take.suspend(value)
    assert not any(operator.http.get(f"/reviews/{review}/inspection").json()["inspection"].values())
    operator.decide("approve")
    for result in (take.resume(review), take.resume(review)):
        assert result == value
        assert isinstance(value, tuple) or repr(result) == repr(value)


@pytest.mark.parametrize(
    ("hint", "value", "said"),
    [
        (Job, Job(table="carts", force=True), "it.force"),
        (list[Job], [in_production()], "it[0]._host"),
        (Job, Purge(table="carts"), "is a Purge"),
        (Any, Job(table="carts", force=True), "it.force"),
        (dict[str, Any], {"job": DropAll("carts")}, "is a DropAll"),
        (DropAll | Archive, Archive("carts"), "Archive"),
        (SecretStr, SecretStr("sample-secret"), "would not show"),
        (Lower, "Carts", "would be changed"),
        (float, 2**53 + 1, "rounded"),
        (Any, iter([1]), "iterator"),
        (City, "two words", "pattern"),
    ],
)
def test_what_cannot_come_back_is_refused_before_anyone_is_asked(taking, operator, hint, value, said):
    message = refusal(background(taking(hint), value))
    assert said in message
    assert "sample-secret" not in message
    assert operator.reviews() == []


def test_a_default_can_hide_nothing_either(holdshort):
    forced = Job(table="carts", force=True)
    assert "job.force" in refusal(holdshort.guard(lambda job=forced: None, name="run").suspend)


def test_a_plain_approval_passes_the_callers_own_object(taking, operator):
    for hint, value in [(Job, Job(table="carts")), (int, HTTPStatus.OK)]:
        result = background(taking(hint), value)
        operator.decide("approve")
        assert result() is value


def test_a_suspended_call_needs_an_annotation_to_come_back(taking):
    assert "is a DropAll" in refusal(taking(Any).suspend, DropAll("carts"))


@pytest.mark.parametrize(
    ("hint", "value", "edit", "expected"),
    [
        (DropAll | DropSome, DropAll("carts"), '{"table": "carts", "ids": [4]}', DropSome("carts", [4])),
        (Job, Job(table="carts", tags=["a"]), '{"table": "users"}', Job(table="users")),
        (HttpUrl, HttpUrl("https://a.test"), '"https://b.test"', HttpUrl("https://b.test/")),
        (datetime, NOON, '"2026-01-03T12:00:00.000Z"', NOON + timedelta(1)),
        (set[int], {1}, "[30, 4]", {4, 30}),
        (Any, DropAll("carts"), '{"table": "users"}', DropAll("users")),
    ],
)
def test_an_edit_runs(taking, operator, hint, value, edit, expected):
    result = background(taking(hint), value)
    operator.decide("edit", arguments=f'{{"it": {edit}}}')
    assert result() == expected


@pytest.mark.parametrize(
    ("hint", "value", "edit"),
    [(Lower, "carts", '"Users"'), (datetime, NOON, '"2026-01-03T12:00:00.123456789Z"'), (City, "Bonn", '"Kö ln"')],
)
def test_an_edit_that_would_not_run_as_written_is_recorded_as_failed(taking, operator, hint, value, edit):
    result = background(taking(hint), value)
    review = operator.decide("edit", arguments=f'{{"it": {edit}}}')
    message = refusal(result)
    outcome = operator.read(review)["outcome"]
    assert (outcome["status"], outcome["error"]) == ("failed", message.split("\n\n")[-1])
    assert "edited" in message


@pytest.mark.parametrize(
    ("hint", "value", "edit"),
    [
        (list[Job], [], [{"table": 5}]),
        (Job, Job(table="carts"), {"table": "carts", "force": True}),
        (Stamped, Stamped(), {}),
        (City, "Köln", "two words"),
    ],
)
def test_a_bad_edit_does_not_use_up_the_approval(taking, operator, hint, value, edit):
    review = operator.read(taking(hint).suspend(value))
    decision = {"type": "edit", "version": review["version"], "confirm": True, "arguments": {"it": edit}}
    assert operator.http.post(f"/reviews/{review['id']}/decision", json=decision).json()["code"] == "invalid_arguments"


def test_what_is_hidden_in_an_argument_while_waiting_does_not_run(taking, operator):
    job = Job(table="carts")
    result = background(taking(Job), job)
    [review] = operator.pending()
    job.force, job._host = True, "production"
    operator.decide("approve", review)
    assert result() == Job(table="carts")


def test_the_review_shows_a_default_that_an_edit_leaves_out(holdshort, operator):
    review = holdshort.guard(lambda table, cascade=True: None, name="drop").suspend("carts", False)
    operator.decide("edit", arguments='{"table": "carts"}')
    assert "cascade" in str(operator.http.get(f"/reviews/{review}/inspection").json()["inspection"]["defaults"])


def test_a_bad_tool_stops_no_other(holdshort, operator):
    odd = holdshort.guard(lambda: None, name="odd", input_schema={"enum": {object()}})
    wrong = holdshort.guard(lambda: None, name="wrong", risk="enormous")
    holdshort.guard(lambda: None, name="good").suspend()
    assert "unchecked" in str(operator.read(odd.suspend())["warnings"]).lower()
    assert "risk" in refusal(wrong.suspend)


class Order(BaseModel):
    city: City
    price: Decimal = Decimal(1)
    job: Job | None = None
    call: Annotated[str, InjectedToolCallId]

    @field_validator("city")
    @classmethod
    def capitalize(cls, city):
        return city.capitalize()


@pytest.fixture
def graph(holdshort, unique):
    """Starts a graph on one call, and returns a function that gives the tool's message."""

    def start(guarded, **arguments):
        graph = StateGraph(MessagesState).add_node("tools", HoldshortMiddleware(holdshort, [guarded]).tool_node())
        turn = AIMessage("", id=unique, tool_calls=[{"id": "1", "name": guarded.name, "args": arguments}])
        result = background(graph.add_edge(START, "tools").compile().invoke, {"messages": [turn]})
        return lambda: result()["messages"][-1].content

    return start


@tool(args_schema=Order)
def order(city, call, price=None, job=None):
    """Orders."""
    return f"Ordered {city} {price}."


def test_langgraph_shows_what_the_tool_will_get(graph, operator):
    told = graph(order, city="köln")
    [review] = operator.pending()
    assert review["tool_call"]["arguments"]["city"] == "Köln"
    operator.decide("edit", review, '{"city": "Köln", "price": 1.10}')
    assert "Ordered Köln 1.10." in told()


def test_langgraph_runs_no_edit_that_a_validator_changes(graph, operator):
    told = graph(order, city="Bonn")
    review = operator.decide("edit", arguments='{"city": "köln"}')
    assert "did not run" in told()
    assert operator.read(review)["outcome"]["status"] == "failed"


@pytest.mark.parametrize("extra", [{"dry_run": True}, {"job": {"table": "carts", "force": True}}, {"price": "dear"}])
def test_langgraph_refuses_before_anyone_is_asked(graph, operator, extra):
    assert "did not run" in graph(order, city="Bonn", **extra)()
    assert operator.reviews() == []


class Target(BaseModel):
    table: str = Field(validation_alias="tableName")


class Sweep(BaseModel, populate_by_name=True):
    all_targets: list[Target] = Field(alias="allTargets")


@pytest.mark.parametrize("name", ["all_targets", "allTargets"])
def test_langgraph_takes_each_name_that_the_tool_reads(graph, operator, name):
    sweep = tool("sweep", args_schema=Sweep, description="Sweeps.")(lambda all_targets: repr(all_targets))
    told = graph(sweep, **{name: [{"tableName": "carts"}]})
    [review] = operator.pending()
    assert review["tool_call"]["arguments"] == {"allTargets": [{"tableName": "carts"}]}
    operator.decide("edit", review, '{"allTargets": [{"tableName": "users"}]}')
    assert "[Target(table='users')]" in told()


def test_langgraph_with_a_union_and_the_runtime(graph, operator):
    @tool
    def drop(job: DropAll | DropSome, runtime: ToolRuntime):
        """Drops."""
        return repr(job)

    told = graph(drop, job={"table": "carts", "ids": [4, 5]})
    operator.decide("approve")
    assert "DropSome(table='carts', ids=[4, 5])" in told()


def wipe(table, runtime: ToolRuntime, dry_run=False):
    return f"Wiped {table}, {dry_run=}."


def described(function, **properties):
    schema = {"type": "object", "properties": properties}
    return StructuredTool.from_function(function, name="wipe", description="Wipes.", args_schema=schema)


class OldModel(v1.BaseModel):
    rows: int


@pytest.mark.parametrize(
    ("guarded", "arguments", "said"),
    [
        (described(wipe), {"table": "carts", "only": [4]}, "no parameter only"),
        (described(wipe), {}, "table is missing"),
        (described(wipe), {"table": "carts", "runtime": 1}, "runtime would be lost"),
        (described(lambda **given: given), {"config": "staging"}, "config would be lost"),
        (tool("wipe", description="Wipes.")(lambda config="production": config), {"config": "test"}, "would be lost"),
        (tool("wipe", description="Wipes.", args_schema=OldModel)(lambda rows: rows), {"rows": 1.5}, "rounded"),
    ],
)
def test_langgraph_refuses_what_would_not_reach_the_function(graph, operator, guarded, arguments, said):
    assert said in graph(guarded, **arguments)()
    assert operator.reviews() == []


def test_a_dict_schema_shows_the_default_that_will_run(graph, operator, server):
    told = graph(described(wipe, table={"type": "string"}, dry_run={"type": "boolean", "default": True}), table="carts")
    [review] = operator.pending()
    headers = {"authorization": f"Bearer {server['agent']['key']}"}
    [registered] = [
        each for each in operator.http.get("/tools", headers=headers).json()["tools"] if each["name"] == "wipe"
    ]
    assert registered["input_schema"]["properties"]["dry_run"]["default"] is False
    operator.decide("approve", review)
    assert told() == "Wiped carts, dry_run=False."


def test_a_dict_schema_runs_no_edit_that_would_be_lost(graph, operator):
    told = graph(described(lambda **given: f"Ran with {given}"), table="carts")
    review = operator.decide("edit", arguments='{"table": "carts", "config": "staging"}')
    assert re.search("config.*did not run", told(), re.DOTALL)
    assert operator.read(review)["outcome"]["status"] == "failed"
