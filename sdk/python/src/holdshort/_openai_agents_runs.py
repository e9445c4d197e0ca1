"""What is known about a run of the OpenAI Agents SDK, which shows a tool only the run's first input."""

import json
import weakref
from collections.abc import Awaitable, Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from agents import AgentHooks, ModelResponse, RunContextWrapper, ToolApprovalItem

from ._transcript import for_operator

IsPending = Callable[[RunContextWrapper[Any], dict[str, Any], str], Awaitable[bool]]


def _refuse_constant(name: str) -> None:
    raise ValueError(f"{name} is not JSON.")


def parse_arguments(text: str | None) -> dict[str, Any] | None:
    """None unless the model wrote a JSON object, or nothing at all."""
    try:
        written = json.loads((text or "").strip() or "{}", parse_constant=_refuse_constant)
    except ValueError:
        return None
    return written if isinstance(written, dict) else None


def _text_of(content: Any) -> Any:
    if not isinstance(content, list):
        return content
    return "\n".join(part.get("text") or part.get("refusal") or f"[{part.get('type')}]" for part in content)


def conversation(items: Iterable[Any]) -> list[Any]:
    chat: list[dict[str, Any]] = []
    for each in items:
        item = each if isinstance(each, dict) else each.model_dump()
        if item.get("type") == "function_call":
            call = {"id": item["call_id"], "name": item["name"], "args": item["arguments"]}
            chat.append({"role": "assistant", "content": "", "tool_calls": [call]})
        elif item.get("type") == "function_call_output":
            chat.append({"role": "tool", "tool_call_id": item["call_id"], "content": _text_of(item["output"])})
        elif "role" in item and "content" in item:
            chat.append({"role": item["role"], "content": _text_of(item["content"])})
    return for_operator(chat)


@dataclass(frozen=True)
class Turn:
    items: Sequence[Any]
    call_ids: Sequence[str]


@dataclass
class Run:
    # By the id of the context, since runs of an agent as a tool share a Run.
    inputs: dict[int, Sequence[Any]] = field(default_factory=dict)
    # By call id.
    turns: dict[str, Turn] = field(default_factory=dict)


class Runs:
    """A run is known by its `usage`, which its hooks and its tools share, and is forgotten with it."""

    def __init__(self) -> None:
        self._runs: dict[int, Run] = {}

    def of(self, context: RunContextWrapper[Any]) -> Run:
        key = id(context.usage)
        if key not in self._runs:
            self._runs[key] = Run()
            weakref.finalize(context.usage, self._runs.pop, key)
        return self._runs[key]


class TurnHooks(AgentHooks[Any]):
    """Keeps the conversation that led to each call, and passes every event on to the agent's own hooks."""

    def __init__(self, runs: Runs, own: Any, suspending: Mapping[str, IsPending]) -> None:
        self._suspending = suspending
        self._runs = runs
        self._own = own or AgentHooks()
        for name in dir(AgentHooks):
            if name.startswith("on_") and name not in vars(TurnHooks):
                setattr(self, name, getattr(self._own, name))

    async def on_llm_start(
        self, context: RunContextWrapper[Any], agent: Any, system_prompt: str | None, input_items: list[Any]
    ) -> None:
        await self._own.on_llm_start(context, agent, system_prompt, input_items)
        self._runs.of(context).inputs[id(context)] = list(input_items)

    async def on_llm_end(self, context: RunContextWrapper[Any], agent: Any, response: ModelResponse) -> None:
        run = self._runs.of(context)
        call_ids = [item.call_id for item in response.output if item.type == "function_call"]
        turn = Turn([*run.inputs.pop(id(context), ()), *response.output], call_ids)
        run.turns |= dict.fromkeys(call_ids, turn)
        # The SDK interrupts the run for blank or malformed arguments without asking the tool, so it is asked here.
        # Otherwise no review would ever end the wait.
        for item in response.output:
            if item.type != "function_call" or item.name not in self._suspending:
                continue
            written = parse_arguments(item.arguments)
            if written is not None and item.arguments.strip():
                continue
            if written is None or not await self._suspending[item.name](context, written, item.call_id):
                context.approve_tool(ToolApprovalItem(agent, item, tool_namespace=item.namespace))
        await self._own.on_llm_end(context, agent, response)
