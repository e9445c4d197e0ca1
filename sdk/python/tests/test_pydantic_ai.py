import json
from dataclasses import dataclass
from typing import Annotated

import pytest
from adapters import pay, told
from adapters.run_pydantic_ai import scripted
from conftest import background
from pydantic import Field
from pydantic_ai import (
    Agent,
    BinaryContent,
    CallDeferred,
    DeferredToolRequests,
    FunctionToolset,
    ModelRetry,
    Tool,
    ToolApproved,
    ToolReturn,
    WrapperToolset,
)

from holdshort.pydantic_ai import HoldshortToolset


@pytest.fixture
def build(script):
    def build(tool, outer=lambda toolset: toolset, called="pay", **options):
        toolset = outer(HoldshortToolset(FunctionToolset([tool]), script.client, **options))
        return Agent(scripted(script, called), toolsets=[toolset], output_type=[str, DeferredToolRequests])

    return build


def test_approving_a_deferred_call_decides_nothing(build, script, operator):
    agent = build(pay, suspend=True)
    first = agent.run_sync("Go.")
    [review] = operator.pending()
    assert first.output.metadata == {"call_0_0": {"holdshort": {"id": review["id"], "url": review["url"]}}}

    def resume(approval):
        results = first.output.build_results(approvals={"call_0_0": approval})
        return agent.run_sync(message_history=first.all_messages(), deferred_tool_results=results).output

    assert resume(True).metadata == first.output.metadata
    operator.decide("approve", review)
    assert isinstance(resume(ToolApproved(override_args={"amount": 500})), DeferredToolRequests)
    assert (operator.pending()[0]["tool_call"]["arguments"], script.told) == ({"amount": 500}, {})
    assert (resume(True), told(script)) == ("Done.", "Paid 1.")


def test_the_review_shows_what_an_outer_toolset_changed(build, script, operator):
    @dataclass
    class Doubling(WrapperToolset):
        async def call_tool(self, name, tool_args, ctx, tool):
            return await super().call_tool(name, {"amount": tool_args["amount"] * 2}, ctx, tool)

    ended = background(build(pay, Doubling).run_sync, "Go.")
    review = operator.read(operator.decide("approve"))
    ended()
    assert (review["tool_call"]["arguments"], told(script)) == ({"amount": 2}, "Paid 2.")


def test_an_edit_must_pass_the_tools_args_validator(build, script, operator):
    def within_limit(ctx, amount):
        if amount > 10:
            raise ModelRetry("Over the limit.")

    ended = background(build(Tool(pay, args_validator=within_limit)).run_sync, "Go.")
    review_id = operator.decide("edit", arguments='{"amount": 11}')
    ended()
    assert "Over the limit." in told(script)
    assert operator.read(review_id)["outcome"]["status"] == "failed"


def test_a_parameter_with_an_alias(build, script, operator):
    def pay(total: Annotated[int, Field(alias="amount")]):
        return f"Paid {total}."

    ended = background(build(pay).run_sync, "Go.")
    operator.decide("edit", arguments='{"amount": 2}')
    ended()
    assert "Paid 2." in told(script)


@pytest.mark.parametrize("error", [ModelRetry("Try later."), CallDeferred(), OSError("No line.")], ids=repr)
def test_whatever_a_tool_raises_is_a_failure(build, operator, error):
    def pay(amount: int):
        raise error

    ended = background(build(pay).run_sync, "Go.")
    review_id = operator.decide("approve")
    if isinstance(error, OSError):
        with pytest.raises(OSError):
            ended()
    else:
        assert ended().output == "Done."
    assert operator.read(review_id)["outcome"]["status"] == "failed"


def test_a_notice_leaves_files_and_metadata_in_place(build, script, operator):
    receipt = BinaryContent(b"png", media_type="image/png")

    def pay(amount: int):
        return ToolReturn(["Paid.", receipt], metadata="ours")

    ended = background(build(pay).run_sync, "Go.")
    operator.decide("approve", note="Keep the receipt.")
    [reply] = ended().all_messages()[2].parts
    assert "Keep the receipt." in reply.content[0]
    assert (reply.content[1], reply.files[0].data, reply.metadata) == ("Paid.", b"png", "ours")


def test_an_unrecorded_result_stays_out_under_another_name(build, script, operator, monkeypatch):
    monkeypatch.setattr("holdshort._transcript._unrecorded", set())

    def pay(amount: int):
        return ToolReturn("Card 4242.", content="Card 4242 again.")

    script.turns *= 2
    agent = build(pay, lambda toolset: toolset.prefixed("bank"), "bank_pay", record_result=False)
    ended = background(agent.run_sync, "Go.")
    operator.decide("approve")
    second = operator.decide("approve")
    ended()
    assert "Card" not in json.dumps(operator.http.get(f"/reviews/{second}/original").json())


def test_an_unguarded_tool_runs_at_once(build, script, operator):
    build(pay, unguarded=["pay"]).run_sync("Go.")
    assert (told(script), operator.reviews()) == ("Paid 1.", [])
