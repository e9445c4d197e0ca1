"""Puts a Pydantic AI toolset behind Holdshort. Needs the `pydantic-ai` extra."""

import inspect
from collections.abc import Callable, Collection, Mapping
from dataclasses import KW_ONLY, dataclass, field, replace
from functools import partial
from typing import Any

from pydantic_ai import AbstractToolset, ApprovalRequired, ModelRetry, RunContext, ToolsetTool, WrapperToolset
from pydantic_ai.exceptions import CallDeferred, ToolFailed
from pydantic_ai.tools import AgentDepsT

from ._call_options import CallOptions, FieldsOption, PreconditionsOption, PreviewOption, RecordOption
from ._client import Client
from ._gate import Gate, Proposal, Released, Replayed, digest
from ._pydantic_ai_arguments import CallArguments
from ._pydantic_ai_messages import conversation, find_call, recordable, tell
from ._registry import Tool
from ._transcript import is_kept_out, keep_out
from .errors import NotRunError, PendingError
from .types import Level

__all__ = ["HoldshortToolset"]


@dataclass
class HoldshortToolset(WrapperToolset[AgentDepsT]):
    """Guards every tool of `wrapped`, apart from those named in `unguarded`.

    A call waits for its decision. With `suspend=True` the run ends with DeferredToolRequests instead. Approving those
    decides nothing: it only makes each call ask Holdshort again.
    """

    wrapped: AbstractToolset[AgentDepsT]
    holdshort: Client = field(repr=False)
    _: KW_ONLY
    unguarded: Collection[str] = ()
    suspend: bool = False
    risk: Mapping[str, Level] | None = None
    fields: FieldsOption[RunContext[AgentDepsT]] | None = None
    preconditions: PreconditionsOption[RunContext[AgentDepsT]] | None = None
    preview: PreviewOption[RunContext[AgentDepsT]] | None = None
    record_result: RecordOption = True

    def __post_init__(self) -> None:
        if isinstance(self.unguarded, str):
            raise TypeError("unguarded takes a list of names.")

    def _options(self, tools: Collection[str]) -> CallOptions[RunContext[AgentDepsT]]:
        return CallOptions(self.fields, self.preconditions, self.preview, self.record_result, tools)

    async def get_tools(self, ctx: RunContext[AgentDepsT]) -> dict[str, ToolsetTool[AgentDepsT]]:
        tools = await super().get_tools(ctx)
        # The history may hold their results already, and another toolset's call would send it.
        self._options(tools.keys() - {*self.unguarded})
        return tools

    async def call_tool(
        self, name: str, tool_args: dict[str, Any], ctx: RunContext[AgentDepsT], tool: ToolsetTool[AgentDepsT]
    ) -> Any:
        if name in self.unguarded:
            return await super().call_tool(name, tool_args, ctx, tool)
        arguments = CallArguments(name, tool, tool_args, ctx.validation_context)
        described = Tool(name, tool.tool_def.description, arguments.schema(), risk=(self.risk or {}).get(name))
        gate = Gate(self.holdshort, self._options([name]))
        try:
            verdict = await gate.ask(_propose(described, arguments, ctx), ctx, wait=not self.suspend)
        except PendingError as error:
            raise ApprovalRequired({"holdshort": {"id": error.review["id"], "url": error.review["url"]}}) from None
        # Unlike ModelRetry, ToolFailed uses up no retry, so no number of rejections ends the run.
        if isinstance(verdict, NotRunError):
            raise ToolFailed(verdict.message)
        if isinstance(verdict, Replayed):
            return tell(verdict.result, verdict.message)
        return await self._run(verdict, name, arguments, replace(ctx, tool_call_approved=True), tool)

    async def _run(
        self,
        released: Released,
        name: str,
        arguments: CallArguments,
        ctx: RunContext[AgentDepsT],
        tool: ToolsetTool[AgentDepsT],
    ) -> Any:
        async def execute(tool_args: dict[str, Any]) -> Any:
            try:
                # Pydantic AI gave this check the model's arguments only.
                if released.call.edited and tool.args_validator_func:
                    checked = tool.args_validator_func(ctx, **tool_args)
                    if inspect.isawaitable(checked):
                        await checked
                return await self.wrapped.call_tool(name, tool_args, ctx, tool)
            except (ApprovalRequired, CallDeferred) as error:
                raise ToolFailed(f"{name} deferred its work, which a tool behind Holdshort cannot do.") from error

        def prepare(decided: dict[str, Any], _message: str) -> Callable[[], Any]:
            return partial(execute, arguments.release(decided))

        notice = released.notice
        try:
            result = await released.run(prepare, lambda result: (False, recordable(result)))
        except NotRunError as error:
            raise ToolFailed(error.message) from error
        except (ModelRetry, ToolFailed) as error:
            if not notice:
                raise
            # Without the notice, the model would blame the error on the arguments that it wrote.
            kind = ModelRetry if isinstance(error, ModelRetry) else ToolFailed
            raise kind(tell(error.message, notice)) from error
        return tell(result, notice) if notice else result


def _propose(tool: Tool, arguments: CallArguments, ctx: RunContext[Any]) -> Proposal:
    turns, call = find_call(ctx.messages, ctx.tool_call_id)
    if call and is_kept_out(tool.name):
        # An outer toolset may have renamed the tool, and the history has that name.
        keep_out(call.tool_name)
    session = ctx.conversation_id or ctx.run_id
    turn = digest(session, turns)
    fields = {"session_id": session, "group_id": turn, "messages": conversation(ctx.messages)}
    return Proposal(
        tool, partial(arguments.show, call.args_as_dict() if call else None), fields, (turn, ctx.tool_call_id)
    )
