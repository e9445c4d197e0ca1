"""Puts a LangGraph agent's tools behind Holdshort. Needs the `langgraph` extra."""

import hashlib
import json
import math
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any

from langchain.agents.middleware import AgentMiddleware
from langchain_core.messages import ToolCall
from langchain_core.runnables import Runnable, RunnableConfig, RunnableLambda
from langchain_core.tools import BaseTool
from langgraph.config import get_config
from langgraph.prebuilt import ToolNode
from langgraph.prebuilt.tool_node import ToolCallRequest
from langgraph.types import interrupt

from ._call_options import CallOptions, FieldsOption, PreconditionsOption, PreviewOption, RecordOption
from ._checkpoint import INTERRUPTIONS, GuardedCall
from ._client import Client
from ._flow import Flow, drive, drive_async
from ._langchain_arguments import ToolArguments
from ._langchain_messages import conversation, judge, last_turn, not_run, recorded_reply, tell
from ._registry import Tool
from .errors import NotRunError, PendingError
from .types import Level, Review

__all__ = ["HoldshortMiddleware"]


def _digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=str).encode()).hexdigest()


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
        fields: FieldsOption[RunnableConfig] | None = None,
        preconditions: PreconditionsOption[RunnableConfig] | None = None,
        preview: PreviewOption[RunnableConfig] | None = None,
        record_result: RecordOption = True,
    ) -> None:
        self._client = holdshort
        self._suspend = suspend
        self._guarded = {tool.name: tool for tool in tools}
        self._options = CallOptions(fields, preconditions, preview, record_result, self._guarded)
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
        return drive(self._run(request, handler))

    async def awrap_tool_call(self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], Any]) -> Any:
        if request.tool_call["name"] not in self._guarded:
            return await handler(request)
        return await drive_async(self._run(request, handler))

    def _start(self, call: ToolCall) -> GuardedCall:
        return self._options.start(self._client, self._declared[call["name"]], get_config())

    def _propose(self, guarded: GuardedCall, call: ToolCall, state: Any) -> Flow[Review]:
        """The key is the same on every replay of this turn, and on no other turn, whatever the call's id."""
        position, message = last_turn(state)
        thread = get_config().get("configurable", {}).get("thread_id")
        if thread is None and message.id is None:
            raise ValueError("To tell turns apart, Holdshort needs a thread_id, or ids on the model's messages.")
        turn = _digest(thread, position, message.id)
        session = {} if thread is None else {"session_id": str(thread)}
        fields = {**session, "group_id": turn, "messages": conversation(state)}
        show = partial(self._arguments[call["name"]].show, call["args"])
        return guarded.propose(show, fields, _digest(turn, call["id"], call["name"], call["args"]))

    def _hold(self, state: Any) -> Flow[None]:
        """Waits here, before the calls fan out to threads that Ctrl-C cannot reach and a resume would run again."""
        calls = [(call, self._start(call)) for call in last_turn(state)[1].tool_calls if call["name"] in self._guarded]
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

    def _run(self, request: ToolCallRequest, handler: Callable[[ToolCallRequest], Any]) -> Flow[Any]:
        call = request.tool_call
        guarded = self._start(call)

        def prepare(arguments: dict[str, Any], message: str) -> Callable[[], Any]:
            decided = request.override(tool_call={**call, "args": self._arguments[call["name"]].release(arguments)})
            return partial(handler, decided)

        try:
            review = yield from self._propose(guarded, call, request.state)
            if review["status"] == "finished":
                return tell(*guarded.replay(review, partial(recorded_reply, call)))
            released = yield from guarded.claim(review, 0 if self._suspend else math.inf)
        except NotRunError as error:
            return not_run(call, error)
        except PendingError as error:
            while True:
                _interrupt([error.review])
        except INTERRUPTIONS:
            yield from guarded.abandon()
            raise
        try:
            return tell((yield from guarded.run(released, prepare, judge)), guarded.notice(released[1]))
        except NotRunError as error:
            return not_run(call, error)


def _interrupt(pending: Sequence[Review]) -> None:
    """Returns once for each value that the node was ever resumed with, and then raises. So callers loop."""
    interrupt({"type": "holdshort", "reviews": [{"id": review["id"], "url": review["url"]} for review in pending]})
