"""One function tool of the OpenAI Agents SDK: its round trip, and whether a call of it really failed."""

import copy
import inspect
import json
from contextvars import ContextVar
from dataclasses import dataclass
from functools import partial
from typing import Any

from agents import FunctionTool, ToolTimeoutError
from agents.function_schema import function_schema
from agents.tool import (
    default_tool_timeout_error_message,
    invoke_function_tool,
    maybe_invoke_function_tool_failure_error_function,
    set_function_tool_failure_error_function,
)
from agents.tool_context import ToolContext
from pydantic import TypeAdapter

from ._compare import check_same
from ._json import dumps, plain
from ._tool_arguments import ToolArguments, ToolCodec, refuse_long_fractions


def _codec_of(tool: FunctionTool) -> ToolCodec | None:
    """Only a tool that was made from a function validates its arguments."""
    function = getattr(tool, "__wrapped__", None)
    if function is None:
        return None
    function = function if inspect.isroutine(function) else function.__call__
    model = function_schema(function, name_override=tool.name, strict_json_schema=False).params_pydantic_model
    return ToolCodec(TypeAdapter(model))


class JsonArguments(ToolArguments):
    """The SDK takes arguments as text, and reads every fraction in it as a float."""

    def __init__(self, tool: FunctionTool) -> None:
        super().__init__(tool.name, _codec_of(tool))
        self._offered = tool.params_json_schema

    def schema(self) -> dict[str, Any]:
        return self._codec.schema() if self._codec else self._offered

    def release(self, decided: dict[str, Any]) -> str:
        if self._codec is None:
            refuse_long_fractions(plain(decided), self._name)
            return dumps(decided)
        # A Decimal keeps its digits only as a string, which its type must then read as the same number.
        text = json.dumps(super().release(decided), default=str)
        approved = self._codec.decode(decided, self._name)
        check_same(approved, self._codec.validate(json.loads(text), self._name), self._name)
        return text


@dataclass
class Invocation:
    output: Any = None
    # What went wrong, even if the SDK made an ordinary output of it.
    failure: object = None


_mcp_invocation: ContextVar[Invocation | None] = ContextVar("holdshort_mcp_invocation", default=None)


def server_of(tool: FunctionTool) -> Any:
    return tool._mcp_server_ref() if tool._mcp_server_ref else None


async def _call_watched(call_tool: Any, *args: Any, **kwargs: Any) -> Any:
    result = await call_tool(*args, **kwargs)
    is_error = result.is_error if hasattr(result, "is_error") else result.isError
    if is_error and (invocation := _mcp_invocation.get()):
        texts = [part.text for part in result.content if part.type == "text"]
        invocation.failure = "\n".join(texts) or "The MCP server reported an error."
    return result


def _watch(server: Any) -> None:
    """The SDK drops a result's error flag, so it is read on the way. The result is not changed."""
    if getattr(server.call_tool, "func", None) is not _call_watched:
        server.call_tool = partial(_call_watched, server.call_tool)


async def invoke(tool: FunctionTool, context: ToolContext[Any], text: str) -> Invocation:
    """Runs the tool as the SDK would, with its own time limit and error functions."""
    invocation = Invocation()

    async def on_error(_context: Any, error: Exception) -> Any:
        invocation.failure = f"{type(error).__name__}: {error}"
        return await maybe_invoke_function_tool_failure_error_function(function_tool=tool, context=context, error=error)

    def on_timeout(_context: Any, error: Any) -> Any:
        invocation.failure = f"{ToolTimeoutError.__name__}: {error}"
        if tool.timeout_error_function:
            return tool.timeout_error_function(context, error)
        return default_tool_timeout_error_message(tool_name=tool.name, timeout_seconds=error.timeout_seconds)

    watched = set_function_tool_failure_error_function(copy.copy(tool), on_error)
    watched.timeout_error_function = on_timeout
    if server := server_of(tool):
        _watch(server)
    token = _mcp_invocation.set(invocation if server else None)
    try:
        invocation.output = await invoke_function_tool(function_tool=watched, context=context, arguments=text)
    finally:
        _mcp_invocation.reset(token)
    return invocation
