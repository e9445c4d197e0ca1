"""Puts a LangGraph agent's tools behind Holdshort. Needs the `langgraph` extra."""

import hashlib
import json
import math
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from langchain.agents.middleware import AgentMiddleware
from langchain_core.messages import AIMessage, ToolCall, ToolMessage
from langchain_core.runnables import Runnable, RunnableLambda
from langchain_core.tools import BaseTool
from langgraph.config import get_config
from langgraph.prebuilt import ToolNode
from langgraph.prebuilt.tool_node import ToolCallRequest
from langgraph.types import Command, interrupt

from ._checkpoint import INTERRUPTIONS, GuardedCall, recall_answer
from ._client import Client
from ._flow import Flow, drive, drive_async
from ._langchain_arguments import ToolArguments
from ._registry import Tool
from .errors import NotRunError, PendingError
from .types import Checkpoint, Level, Review

__all__ = ["HoldshortMiddleware"]


def _digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=str).encode()).hexdigest()


def _last_turn(state: Any) -> tuple[int, AIMessage]:
    messages = state if isinstance(state, list) else state["messages"] if isinstance(state, dict) else state.messages
    for position in reversed(range(len(messages))):
        if isinstance(messages[position], AIMessage):
            return position, messages[position]
    raise ValueError("The state's messages hold no message from the model.")


def _reply_in(result: object) -> ToolMessage | None:
    if isinstance(result, Command) and isinstance(result.update, dict):
        return next((each for each in result.update.get("messages", []) if isinstance(each, ToolMessage)), None)
    return result if isinstance(result, ToolMessage) else None


def _judge(result: object) -> tuple[bool, object]:
    reply = _reply_in(result)
    return (reply.status == "error", reply.content) if reply else (False, None)


def _tell(result: Any, message: str) -> Any:
    if reply := _reply_in(result):
        content = reply.content
        reply.content = f"{message}\n\n{content}" if isinstance(content, str) else [_text(message), *content]
    return result


def _text(text: str) -> dict[str, str]:
    return {"type": "text", "text": text}


def _not_run(call: ToolCall, error: NotRunError) -> ToolMessage:
    reply = ToolMessage(error.message, tool_call_id=call["id"], name=call["name"], status="error")
    if error.reason == "already_resumed" and error.review:
        # A replay. The model is given what it was given, or would have been, the first time.
        outcome, decision = error.review["outcome"] or {}, error.review["decision"] or {}
        recorded = outcome.get("result") or outcome.get("error")
        if decision.get("type") == "answer":
            reply.content = recall_answer(call["name"], decision)
        elif isinstance(recorded, str | list):
            reply.content = recorded
            reply.status = "success" if outcome["status"] == "succeeded" else "error"
    return reply


class HoldshortMiddleware(AgentMiddleware[Any, Any]):
    """Guards `tools`. Give it to `create_agent`, or use `tool_node` in a graph of your own.

    No call of a model's turn runs until all its guarded calls are decided. The graph waits for that, or with
    `suspend=True` interrupts. A value that the graph is resumed with decides nothing: only Holdshort does.
    """

    def __init__(
        self,
        holdshort: Client,
        tools: Sequence[BaseTool],
        *,
        suspend: bool = False,
        risk: Mapping[str, Level] | None = None,
        fields: Checkpoint | None = None,
    ) -> None:
        self._client = holdshort
        self._suspend = suspend
        self._fields = fields or {}
        self._guarded = {tool.name: tool for tool in tools}
        self._arguments = {tool.name: ToolArguments(tool) for tool in tools}
        self._declared = {}
        if unknown := (risk or {}).keys() - self._guarded.keys():
            raise ValueError(f"risk names tools that are not guarded: {', '.join(sorted(unknown))}.")
        for tool in tools:
            schema = self._arguments[tool.name].schema()
            self._declared[tool.name] = Tool(tool.name, tool.description, schema, risk=(risk or {}).get(tool.name))
            holdshort._registry.declare(self._declared[tool.name])

    def tool_node(self, unguarded: Sequence[BaseTool] = ()) -> Runnable[Any, Any]:
        """Takes the place of a ToolNode, with the guarded tools and these others."""
        node = ToolNode(
            [*unguarded, *self._guarded.values()],
            wrap_tool_call=self.wrap_tool_call,
            awrap_tool_call=self.awrap_tool_call,
        )

        def run(state: Any) -> Any:
            drive(self._hold(state))
            return node.invoke(state)

        async def run_async(state: Any) -> Any:
            await drive_async(self._hold(state))
            return await node.ainvoke(state)

        return RunnableLambda(run, run_async, name="tools")

    def after_model(self, state: Any, runtime: Any) -> None:
        drive(self._hold(state))

    async def aafter_model(self, state: Any, runtime: Any) -> None:
        await drive_async(self._hold(state))

    def wrap_tool_call(self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], Any]) -> Any:
        if request.tool_call["name"] not in self._guarded:
            return handler(request)
        return drive(self._run(request, lambda decided, message: _tell(handler(decided), message)))

    async def awrap_tool_call(self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], Any]) -> Any:
        if request.tool_call["name"] not in self._guarded:
            return await handler(request)

        async def execute(decided: ToolCallRequest, message: str) -> Any:
            return _tell(await handler(decided), message)

        return await drive_async(self._run(request, execute))

    def _start(self, call: ToolCall) -> GuardedCall:
        return GuardedCall(self._client._api, self._client._registry, self._declared[call["name"]])

    def _propose(self, guarded: GuardedCall, call: ToolCall, state: Any) -> Flow[Review]:
        """The key is the same on every replay of this turn, and on no other turn, whatever the call's id."""
        position, message = _last_turn(state)
        thread = get_config().get("configurable", {}).get("thread_id")
        if thread is None and message.id is None:
            raise ValueError("To tell turns apart, Holdshort needs a thread_id, or ids on the model's messages.")
        turn = _digest(thread, position, message.id)
        fields = {**({} if thread is None else {"session_id": str(thread)}), "group_id": turn, **self._fields}
        show = partial(self._arguments[call["name"]].show, call["args"])
        return guarded.propose(show, fields, _digest(turn, call["id"], call["name"], call["args"]))

    def _hold(self, state: Any) -> Flow[None]:
        """Waits here, before the calls fan out to threads that Ctrl-C cannot reach and a resume would run again."""
        calls = [(call, self._start(call)) for call in _last_turn(state)[1].tool_calls if call["name"] in self._guarded]
        try:
            pending = []
            # A call that cannot be posted or awaited fails again when its turn comes, and the model is told then.
            for call, guarded in calls:
                with suppress(NotRunError):
                    review = yield from self._propose(guarded, call, state)
                    if review["status"] == "pending":
                        pending.append((guarded, review))
            while self._suspend and pending:
                _interrupt([review for _, review in pending])
            for guarded, review in pending:
                with suppress(NotRunError):
                    yield from guarded.wait(review, math.inf)
        except INTERRUPTIONS:
            for _, guarded in calls:
                yield from guarded.abandon()
            raise

    def _run(self, request: ToolCallRequest, execute: Callable[[ToolCallRequest, str], Any]) -> Flow[Any]:
        call = request.tool_call
        guarded = self._start(call)

        def prepare(arguments: dict[str, Any], message: str) -> Callable[[], Any]:
            decided = request.override(tool_call={**call, "args": self._arguments[call["name"]].release(arguments)})
            return lambda: execute(decided, message)

        try:
            review = yield from self._propose(guarded, call, request.state)
            released = yield from guarded.claim(review, 0 if self._suspend else math.inf)
        except NotRunError as error:
            return _not_run(call, error)
        except PendingError as error:
            while True:
                _interrupt([error.review])
        except INTERRUPTIONS:
            yield from guarded.abandon()
            raise
        try:
            return (yield from guarded.run(released, prepare, _judge))
        except NotRunError as error:
            return _not_run(call, error)


def _interrupt(pending: Sequence[Review]) -> None:
    """Returns once for each value that the node was ever resumed with, and then raises. So callers loop."""
    interrupt({"type": "holdshort", "reviews": [{"id": review["id"], "url": review["url"]} for review in pending]})
