"""A Pydantic AI agent that asks before it refunds. Its model is a script, so it needs no model API key."""

from decimal import Decimal

from pydantic_ai import Agent, FunctionToolset, RunContext
from pydantic_ai.messages import ModelResponse, TextPart, ToolCallPart, ToolReturnPart
from pydantic_ai.models.function import FunctionModel

from holdshort import Holdshort
from holdshort.pydantic_ai import HoldshortToolset


def issue_refund(ctx: RunContext[str], order: int, amount: Decimal) -> str:
    """Pays money back to the customer."""
    return f"Refunded {amount} on order {order}, for {ctx.deps}."


def model(messages, _info):
    last = messages[-1].parts[-1]
    if isinstance(last, ToolReturnPart):
        return ModelResponse([TextPart(f"I was told: {last.content}")])
    return ModelResponse([ToolCallPart("issue_refund", {"order": 1042, "amount": 80})])


refunds = HoldshortToolset(FunctionToolset([issue_refund]), Holdshort())
agent = Agent(FunctionModel(model), deps_type=str, toolsets=[refunds])

print("Waiting for a decision.", flush=True)
print(agent.run_sync("Please refund order 1042.", deps="the web shop").output)
