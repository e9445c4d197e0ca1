"""What the Pydantic AI and OpenAI Agents adapters both do, beyond sdk/cases.json."""

import asyncio
import json
import re
import sys
from datetime import date, timedelta
from decimal import Decimal
from typing import Annotated
from uuid import uuid4

import agents
import pydantic_ai
import pytest
from adapters import Script, run_openai_agents, run_pydantic_ai
from agents.mcp import MCPServerStdio
from conftest import PACKAGE, background
from fastmcp.client.transports import StdioTransport
from pydantic import AfterValidator, BaseModel, Field, HttpUrl, SecretStr, StringConstraints
from pydantic_ai.mcp import MCPToolset

from holdshort.openai_agents import guard_tools, mcp_tools
from holdshort.pydantic_ai import HoldshortToolset

BANK = [str(PACKAGE / "tests/adapters/bank_server.py")]


async def with_pydantic_ai(script, name, function, timeout):
    if function:
        toolset = pydantic_ai.FunctionToolset([function], timeout=timeout)
    else:
        toolset = MCPToolset(StdioTransport(sys.executable, BANK, keep_alive=False, log_file=script.folder / "log"))
    guarded = HoldshortToolset(toolset, script.client, **script.options)
    await pydantic_ai.Agent(run_pydantic_ai.scripted(script, name), toolsets=[guarded]).run(script.prompt)


async def with_openai_agents(script, name, function, timeout):
    agent = agents.Agent(name="Payer", model=run_openai_agents.scripted(script, name))

    async def run(tools):
        guard_tools(script.client, agent, tools, run_id=script.run_id, **script.options)
        await agents.Runner.run(agent, script.prompt)

    if function:
        return await run([agents.function_tool(function, strict_mode=False, timeout=timeout)])
    async with MCPServerStdio({"command": sys.executable, "args": BANK}) as server:
        await run(await mcp_tools(server, agent))


@pytest.fixture(params=[with_pydantic_ai, with_openai_agents])
def call(request, holdshort, tmp_path):
    """Has the model call a function, or a tool of the MCP server. Gives a function that gives what it was told last."""

    def start(tool, *turns, timeout=None, **options):
        script = Script("Go.", [[arguments] for arguments in turns], uuid4().hex, tmp_path, holdshort, options)
        name, function = (tool, None) if isinstance(tool, str) else (tool.__name__, tool)
        ended = background(asyncio.run, request.param(script, name, function, timeout))
        return lambda: (ended(), str([*script.told.values()][-1]))[1]

    return start


def outcome_of(operator, review_id):
    return operator.read(review_id)["outcome"]


class DropAll(BaseModel):
    table: str


class DropSome(BaseModel):
    table: str
    ids: list[int]


class Ticket(BaseModel):
    id: str = Field(default_factory=lambda: uuid4().hex)


def test_an_edit_arrives_with_its_types_and_digits(call, operator):
    got = []

    def book(price: Decimal, day: date, stay: timedelta, site: HttpUrl, beds: dict[int, int], job: DropSome | DropAll):
        got.append((price, day, stay, str(site), beds, job))

    rest = {"day": "2027-01-02", "stay": "P1D", "site": "https://example.com/", "beds": {"1": 2}}
    told = call(book, {"price": 1, **rest, "job": {"table": "carts"}})
    edit = json.dumps({**rest, "job": {"table": "carts", "ids": [4, 5]}})
    operator.decide("edit", arguments=f'{{"price": 0.1000000000000000000010, {edit[1:]}')
    assert "price changed" in told()
    job = DropSome(table="carts", ids=[4, 5])
    assert got == [(Decimal("0.100000000000000000001"), date(2027, 1, 2), timedelta(1), rest["site"], {1: 2}, job)]
    assert str(got[0][0]).endswith("10")


def test_a_model_as_the_only_parameter(call, operator, request):
    def drop(job: DropSome):
        return repr(job)

    def shaped(job):
        return job if "pydantic_ai" in request.node.name else {"job": job}

    told = call(drop, shaped({"table": "carts", "ids": [1]}))
    operator.decide("edit", arguments=json.dumps(shaped({"table": "carts", "ids": [2]})))
    assert "DropSome(table='carts', ids=[2])" in told()


def test_the_review_shows_what_a_validator_makes_of_the_call(call, operator):
    def greet(name: Annotated[str, AfterValidator(str.upper)]):
        return f"Hello, {name}."

    told = call(greet, {"name": "ann"}, {"name": "ann"})
    [review] = operator.pending()
    assert review["tool_call"]["arguments"] == {"name": "ANN"}
    operator.decide("approve", review)
    changed = operator.decide("edit", arguments='{"name": "bo"}')
    assert "would be changed" in told()
    assert outcome_of(operator, review["id"])["result"] == "Hello, ANN."
    assert outcome_of(operator, changed)["status"] == "failed"


@pytest.mark.parametrize(
    ("hint", "value"),
    [
        (DropAll, {"table": "carts", "ids": [4]}),
        (Ticket, {}),
        (Annotated[int, AfterValidator(lambda number: number * 2)], 1),
    ],
    ids=["ignored field", "computed default", "changed each time"],
)
def test_what_cannot_make_the_round_trip_asks_nobody(call, operator, hint, value):
    def act(value: hint, other: int = 0):
        pytest.fail("It ran.")

    assert "act did not run" in call(act, {"value": value})()
    assert operator.reviews() == []


def test_a_secret_that_the_model_wrote_is_in_the_review(call, operator):
    def act(value: SecretStr):
        return f"Got {value.get_secret_value()}."

    told = call(act, {"value": "sample-word"})
    [review] = operator.pending()
    revealed = operator.http.get(f"/reviews/{review['id']}/payload").json()
    assert revealed["pending_action"]["arguments"] == {"value": "sample-word"}
    operator.decide("approve", review)
    assert told() == "Got sample-word."


def test_a_bad_edit_is_refused_before_it_uses_up_the_approval(call, operator):
    def drop(jobs: list[DropSome]):
        return "Dropped."

    told = call(drop, {"jobs": []})
    [review] = operator.pending()
    edit = {"type": "edit", "version": review["version"], "arguments": {"jobs": [{"table": 1}]}}
    assert operator.http.post(f"/reviews/{review['id']}/decision", json=edit).status_code == 422
    operator.decide("approve", review)
    assert told() == "Dropped."


def test_a_pattern_means_what_it_means_to_python(call, operator):
    any_case = StringConstraints(pattern=re.compile("^[a-z]+$", re.IGNORECASE))

    def visit(city: Annotated[str, Field(pattern=r"^\w+$")], code: Annotated[str, any_case]):
        return f"{city} {code}"

    told = call(visit, {"city": "Köln", "code": "CGN"})
    operator.decide("approve")
    assert told() == "Köln CGN"


def test_a_time_out_is_a_failure_and_the_model_hears_of_the_edit(call, operator):
    async def hang(amount: int):
        await asyncio.Event().wait()

    told = call(hang, {"amount": 1}, timeout=0.01)
    review_id = operator.decide("edit", arguments='{"amount": 2}')
    assert re.search("amount changed.*timed out", told(), re.DOTALL | re.IGNORECASE)
    assert outcome_of(operator, review_id)["status"] == "failed"


def test_no_number_of_rejections_ends_the_run(call, operator):
    def pay(amount: int):
        pytest.fail("It ran.")

    told = call(pay, *[{"amount": 1}] * 3)
    for note in ("No.", "Still no.", "Never."):
        operator.decide("reject", note=note)
    assert "Never." in told()


def test_a_result_that_is_not_text_comes_with_the_notice(call, operator):
    def count(amount: int):
        return {"counted": amount}

    told = call(count, {"amount": 1})
    review_id = operator.decide("edit", arguments='{"amount": 2}')
    assert re.search("amount changed.*'counted': 2", told(), re.DOTALL)
    assert outcome_of(operator, review_id)["result"] == {"counted": 2}


def test_fields_and_risk_for_each_call(call, operator):
    def wire(amount: int):
        return "Wired."

    async def fields(call, runtime):
        return {"task_id": f"{call.tool}-{call.args['amount']}-{runtime.usage.requests}"}

    told = call(wire, {"amount": 7}, fields=fields, risk={"wire": "high"})
    review = operator.read(operator.decide("reject", note="No."))
    told()
    assert (review["task_id"], review["risk"]) == ("wire-7-1", "high")


def test_mcp_tools(call, operator):
    told = call("pay", {"amount": 1}, {"amount": 1}, {"amount": 1})
    paid = operator.decide("edit", arguments='{"amount": 2.5}')
    rounded = operator.decide("edit", arguments='{"amount": 0.1000000000000000000001}')
    refused = operator.decide("edit", arguments='{"amount": -1}')
    assert re.search("amount changed.*The bank said no", told(), re.DOTALL)
    outcomes = [outcome_of(operator, each) for each in (paid, rounded, refused)]
    assert [outcome["status"] for outcome in outcomes] == ["succeeded", "failed", "failed"]
    assert "Paid 2.5." in str(outcomes[0]["result"])
    assert "rounded" in outcomes[1]["error"]
    assert "The bank said no." in outcomes[2]["error"]


def test_a_tool_with_a_bad_schema_is_reviewed_and_stops_no_other(call, operator):
    for tool in ("odd", "pay"):
        told = call(tool, {"amount": 1})
        operator.decide("approve")
        assert "Paid 1." in told()


@pytest.mark.parametrize("example", ["pydantic_ai_agent.py", "openai_agents_agent.py"])
def test_the_example(spawn, operator, example):
    agent = spawn(PACKAGE / "examples" / example)
    operator.decide("edit", arguments='{"order": 1042, "amount": 45.50}')
    output = agent.communicate(timeout=40)[0]
    assert "amount changed from 80 to 45.5" in output
    assert "Refunded 45.50 on order 1042, for the web shop." in output
