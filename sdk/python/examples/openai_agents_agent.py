"""An OpenAI Agents SDK agent that asks before it refunds. Its model is a script, so it needs no model API key."""

from decimal import Decimal
from uuid import uuid4

from agents import Agent, RunConfig, RunContextWrapper, Runner, function_tool
from agents.testing import ModelStep, ScriptedModel, assistant_message, function_call

from holdshort import Holdshort
from holdshort.openai_agents import guard_tools


@function_tool
def issue_refund(run: RunContextWrapper[dict], order: int, amount: Decimal) -> str:
    """Pays money back to the customer."""
    return f"Refunded {amount} on order {order}, for {run.context['shop']}."


model = ScriptedModel(
    [
        [function_call("issue_refund", {"order": 1042, "amount": 80}, call_id="call_0")],
        ModelStep.respond(lambda request: [assistant_message(f"I was told: {request.input[-1]['output']}")]),
    ]
)

agent = Agent(name="Support", model=model)
guard_tools(Holdshort(), agent, [issue_refund], run_id=lambda run: run.context["job_id"])

print("Waiting for a decision.", flush=True)
job = {"job_id": str(uuid4()), "shop": "the web shop"}
result = Runner.run_sync(agent, "Please refund order 1042.", context=job, run_config=RunConfig(tracing_disabled=True))
print(result.final_output)
