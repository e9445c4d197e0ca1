from agents import Agent, RunContextWrapper, Runner, RunState, function_tool, set_tracing_disabled
from agents.testing import ModelStep, ScriptedModel, assistant_message, function_call

from adapters import Amount
from holdshort.openai_agents import guard_tools, release_decided

set_tracing_disabled(True)


def scripted(script, tool="pay"):
    def respond(request):
        script.told |= {item["call_id"]: item["output"] for item in request.input if "output" in item}
        turn = len({item["call_id"].split("_")[1] for item in request.input if "call_id" in item})
        calls = [function_call(tool, arguments, call_id=id) for id, arguments in script.calls(turn)]
        return calls or [assistant_message("Done.")]

    return ScriptedModel([ModelStep.respond(respond) for _ in range(len(script.turns) + 1)])


async def run(script, resuming):
    @function_tool
    def pay(context: RunContextWrapper[dict], amount: Amount, currency: str = "EUR") -> str:
        """Pays an amount."""
        assert context.context == {"bank": "open"}
        return script.pay(amount, currency, RuntimeError)

    agent = Agent(name="Payer", model=scripted(script))
    guard_tools(script.client, agent, [pay], run_id=script.run_id, **script.options)
    file = script.folder / "state"
    if resuming:
        result = await Runner.run(agent, await release_decided(await RunState.from_string(agent, file.read_text())))
    else:
        result = await Runner.run(agent, script.prompt, context={"bank": "open"})
    if result.interruptions:
        file.write_text(result.to_state().to_string())
    return not result.interruptions
