import asyncio
import json

import pytest
from adapters import pay, told
from adapters.run_openai_agents import scripted
from agents import (
    Agent,
    AgentHooks,
    Runner,
    ToolGuardrailFunctionOutput,
    ToolOutputImage,
    UserError,
    WebSearchTool,
    function_tool,
    tool_input_guardrail,
)
from agents.testing import ModelStep, ScriptedModel, assistant_message
from agents.tool_context import ToolContext
from conftest import background
from pydantic import BaseModel

from holdshort.openai_agents import guard_tools, release_decided


@pytest.fixture
def build(script):
    def build(tool, hooks=None, **options):
        agent = Agent(name="Payer", model=scripted(script), tools=[tool], hooks=hooks)
        guard_tools(script.client, agent, [tool], run_id=script.run_id, **options)
        return agent

    return build


def released(given):
    return given if isinstance(given, str) else asyncio.run(release_decided(given))


def run(agent, given="Go."):
    return asyncio.run(Runner.run(agent, released(given)))


def test_a_streamed_run_suspends_until_holdshort_decides(build, script, operator):
    agent = build(function_tool(pay), suspend=True).clone()

    async def stream(given):
        result = Runner.run_streamed(agent, given)
        async for _ in result.stream_events():
            pass
        return result

    first = asyncio.run(stream("Go."))
    second = asyncio.run(stream(released(first.to_state())))
    assert (len(second.interruptions), script.told) == (1, {})
    review = operator.read(operator.decide("edit", arguments='{"amount": 2}'))
    assert asyncio.run(stream(released(second.to_state()))).final_output == "Done."
    assert "Paid 2." in told(script)
    assert (review["session_id"], bool(review["group_id"])) == (script.run_id, True)


def test_approving_an_interruption_decides_nothing(build, script, operator):
    agent = build(function_tool(pay), suspend=True)
    state = run(agent).to_state()
    state.approve(state.get_interruptions()[0])
    ended = background(run, agent, state)
    operator.decide("reject", note="Not today.")
    ended()
    assert "Not today." in told(script)


def test_a_call_that_a_guardrail_stops_has_a_known_outcome(build, script, operator):
    @tool_input_guardrail
    def closed(data):
        return ToolGuardrailFunctionOutput.reject_content("The bank is closed.")

    agent = build(function_tool(pay, tool_input_guardrails=[closed]), suspend=True)
    state = run(agent).to_state()
    review_id = operator.decide("approve")
    run(agent, state)
    assert (told(script), operator.read(review_id)["outcome"]["status"]) == ("The bank is closed.", "failed")


def test_the_tools_context_has_the_edit_and_the_agents_hooks_still_run(build, script, operator):
    seen = []

    class Hooks(AgentHooks):
        async def on_llm_start(self, *args):
            seen.append("model")

        async def on_tool_start(self, *args):
            seen.append("tool")

    def pay(context: ToolContext, amount: int):
        seen.extend(map(json.loads, (context.tool_arguments, context.tool_call.arguments)))

    ended = background(run, build(function_tool(pay), Hooks()))
    operator.decide("edit", arguments='{"amount": 2}')
    ended()
    assert seen == ["model", "tool", {"amount": 2}, {"amount": 2}, "model"]


@pytest.mark.parametrize("handler", [None, lambda context, error: f"Sorry: {error}"], ids=["raised", "handled"])
def test_the_tools_own_error_function_holds(build, script, operator, handler):
    def pay(amount: int):
        raise OSError("No line.")

    ended = background(run, build(function_tool(pay, failure_error_function=handler)))
    review_id = operator.decide("approve")
    if handler:
        assert (ended().final_output, told(script)) == ("Done.", "Sorry: No line.")
    else:
        with pytest.raises(UserError):
            ended()
    outcome = operator.read(review_id)["outcome"]
    assert (outcome["status"], outcome["error"]) == ("failed", "OSError: No line.")


def test_a_notice_leaves_an_image_in_place(build, script, operator):
    def pay(amount: int):
        return ToolOutputImage(image_url="data:image/png;base64,AAAA")

    ended = background(run, build(function_tool(pay)))
    operator.decide("approve", note="Keep the receipt.")
    ended()
    notice, image = told(script)
    assert ("Keep the receipt." in notice["text"], image["type"]) == (True, "input_image")


def test_a_tool_with_an_output_type(build, script, operator):
    class Receipt(BaseModel):
        paid: int

    def pay(amount: int):
        return Receipt(paid=amount)

    script.turns *= 2
    ended = background(run, build(function_tool(pay, output_type=Receipt)))
    operator.decide("approve")
    operator.decide("reject", note="Once is enough.")
    ended()
    assert json.loads(script.told["call_0_0"]) == {"paid": 1}
    assert "Once is enough." in told(script)


def test_a_callable_object_keeps_its_round_trip(build, script, operator):
    class Bank:
        def __call__(self, amount: float):
            pytest.fail("It ran.")

    ended = background(run, build(function_tool(Bank(), name_override="pay")))
    operator.decide("edit", arguments='{"amount": 9007199254740993}')
    ended()
    assert "rounded" in told(script)


def test_an_agent_as_a_tool(build, script, operator):
    echo = ModelStep.respond(lambda request: [assistant_message(f"Did: {request.input[-1]['content']}")])
    script.turns = [[{"input": "Pay all."}]]
    ended = background(run, build(Agent(name="Clerk", model=ScriptedModel([echo])).as_tool("pay", "Pays.")))
    operator.decide("edit", arguments='{"input": "Pay one."}')
    ended()
    assert told(script).endswith("Did: Pay one.")


@pytest.mark.parametrize("text", ["[1]", "{", '{"amount": NaN}', '{"amount": "many"}'])
def test_arguments_that_do_not_fit_ask_nobody(build, script, operator, text):
    script.turns = [[text]]
    run(build(function_tool(pay)))
    assert ("pay did not run" in told(script), operator.reviews()) == (True, [])


@pytest.mark.parametrize("text", ["[1]", "{", "", '{"amount": NaN}'])
def test_arguments_that_do_not_fit_suspend_nothing(build, script, operator, text):
    script.turns = [[text]]
    assert run(build(function_tool(pay), suspend=True)).interruptions == []
    assert ("pay did not run" in told(script), operator.reviews()) == (True, [])


def test_a_tool_without_arguments_suspends(build, script, operator):
    def pay():
        return "Paid."

    script.turns = [[""]]
    agent = build(function_tool(pay), suspend=True)
    state = run(agent).to_state()
    operator.decide("approve")
    run(agent, state)
    assert told(script) == "Paid."


def test_mistakes_in_the_set_up_are_named(build):
    with pytest.raises(TypeError, match="not a function tool"):
        build(WebSearchTool())
    with pytest.raises(ValueError, match="risk names tools that are not guarded: pya"):
        build(function_tool(pay), risk={"pya": "high"})
    with pytest.raises(ValueError, match="needs_approval"):
        build(function_tool(pay, needs_approval=True), suspend=True)
