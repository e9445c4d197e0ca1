from pydantic import TypeAdapter
from pydantic_ai import Agent, DeferredToolRequests, FunctionToolset, RunContext
from pydantic_ai.exceptions import ToolFailed
from pydantic_ai.messages import ModelMessage, ModelResponse, RetryPromptPart, TextPart, ToolCallPart, ToolReturnPart
from pydantic_ai.models.function import FunctionModel

from adapters import Amount
from holdshort.pydantic_ai import HoldshortToolset

STATE = TypeAdapter(tuple[list[ModelMessage], DeferredToolRequests])


def scripted(script, tool="pay"):
    def respond(messages, _):
        parts = (part for message in messages for part in message.parts)
        script.told |= {p.tool_call_id: p.content for p in parts if isinstance(p, ToolReturnPart | RetryPromptPart)}
        turn = sum(isinstance(message, ModelResponse) for message in messages)
        calls = [ToolCallPart(tool, arguments, id) for id, arguments in script.calls(turn)]
        return ModelResponse(calls or [TextPart("Done.")])

    return FunctionModel(respond)


async def run(script, resuming):
    def pay(ctx: RunContext[str], amount: Amount, currency: str = "EUR") -> str:
        """Pays an amount."""
        assert ctx.deps == "the bank"
        return script.pay(amount, currency, ToolFailed)

    toolset = HoldshortToolset(FunctionToolset([pay]), script.client, **script.options)
    agent = Agent(scripted(script), toolsets=[toolset], output_type=[str, DeferredToolRequests])
    file = script.folder / "state"
    if resuming:
        history, requests = STATE.validate_json(file.read_bytes())
        given = {"message_history": history, "deferred_tool_results": requests.build_results(approve_all=True)}
    else:
        given = {"user_prompt": script.prompt, "conversation_id": script.run_id}
    result = await agent.run(**given, deps="the bank")
    if suspended := isinstance(result.output, DeferredToolRequests):
        file.write_bytes(STATE.dump_json((result.all_messages(), result.output)))
    return not suspended
