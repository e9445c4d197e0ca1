"""Puts the function tools of an OpenAI Agents SDK agent behind Holdshort. Needs the `openai-agents` extra."""

import copy
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from agents import Agent, FunctionTool, ItemHelpers, RunContextWrapper, RunState, ToolInputGuardrail, ToolOutputText
from agents import Tool as AgentTool
from agents.mcp import MCPServer, MCPUtil
from agents.tool_context import ToolContext

from ._call_options import CallOptions, FieldsOption, PreconditionsOption, PreviewOption, RecordOption
from ._client import Client
from ._flow import drive_async
from ._gate import Gate, Proposal, Released, Replayed, Verdict, check_names, digest
from ._openai_agents_runs import Runs, TurnHooks, conversation, parse_arguments
from ._openai_agents_tool import Invocation, JsonArguments, invoke, server_of
from ._registry import Tool
from .errors import NotRunError, PendingError
from .types import Level

__all__ = ["guard_tools", "mcp_tools", "release_decided"]

RunId = str | Callable[[RunContextWrapper[Any]], str]


def guard_tools(
    holdshort: Client,
    agent: Agent[Any],
    tools: Sequence[AgentTool],
    *,
    run_id: RunId,
    suspend: bool = False,
    risk: Mapping[str, Level] | None = None,
    fields: FieldsOption[RunContextWrapper[Any]] | None = None,
    preconditions: PreconditionsOption[RunContextWrapper[Any]] | None = None,
    preview: PreviewOption[RunContextWrapper[Any]] | None = None,
    record_result: RecordOption = True,
) -> None:
    """Gives `agent` a guarded copy of each of `tools`, in place of any tool of the same name.

    `run_id` must be the same when a run is restarted, and different for every other run. A call waits for its
    decision. With `suspend=True` the run is interrupted instead, and `release_decided` lets it go on.
    """
    checked = [_check(tool, agent, suspend) for tool in tools]
    names = [tool.qualified_name for tool in checked]
    check_names(names, risk=risk, record_result=record_result)
    # The conversation names a tool without its namespace.
    options = CallOptions(fields, preconditions, preview, record_result, [*names, *(tool.name for tool in checked)])
    gate, runs = Gate(holdshort, options), Runs()
    guarded = []
    for name, tool in zip(names, checked, strict=True):
        arguments = JsonArguments(tool)
        described = Tool(name, tool.description, arguments.schema(), risk=(risk or {}).get(name))
        guarded.append(_GuardedTool(tool, described, arguments, gate, runs, run_id, agent.name))
    others = [tool for tool in agent.tools if getattr(tool, "qualified_name", None) not in names]
    agent.tools = [*others, *(each.wrap(suspend) for each in guarded)]
    agent.hooks = TurnHooks(runs, agent.hooks, {each.tool.name: each.is_pending for each in guarded if suspend})


async def release_decided(state: RunState[Any, Any]) -> RunState[Any, Any]:
    """Claims each suspended call whose review has ended, and lets it go on. Give the state to `Runner.run` at once."""
    for item in state.get_interruptions():
        tools = (
            tool
            for tool in item.agent.tools
            if isinstance(tool, FunctionTool) and tool.qualified_name == item.qualified_name
        )
        for guarded in (getattr(tool.needs_approval, "__self__", None) for tool in tools):
            if not (isinstance(guarded, _GuardedTool) and state._context and item.call_id):
                continue
            written = parse_arguments(item.arguments)
            if written is None or not await guarded.is_pending(state._context, written, item.call_id):
                state.approve(item)
    return state


async def mcp_tools(server: MCPServer, agent: Agent[Any], context: Any = None) -> list[AgentTool]:
    """The tools of a connected server, for `guard_tools`. Its tool filter sees `agent` and `context`."""
    return await MCPUtil.get_function_tools(server, False, RunContextWrapper(context), agent)


def _check(tool: AgentTool, agent: Agent[Any], suspend: bool) -> FunctionTool:
    if not isinstance(tool, FunctionTool):
        raise TypeError(f"{getattr(tool, 'name', tool)} cannot be guarded, since it is not a function tool.")
    if server_of(tool) in agent.mcp_servers:
        raise ValueError(f"The agent could call {tool.name} unguarded. Take its server out of mcp_servers.")
    if suspend and tool.needs_approval is not False:
        raise ValueError(f"{tool.name} has needs_approval, which suspend=True takes the place of. Remove one of them.")
    return tool


def _tell(output: Any, notice: str) -> Any:
    if ItemHelpers._convert_tool_output_as_structured(output) is None:
        return f"{notice}\n\n{output}"
    return [ToolOutputText(text=notice), *(output if isinstance(output, list | tuple) else [output])]


def _judge(invocation: Invocation) -> tuple[bool, object]:
    return (False, invocation.output) if invocation.failure is None else (True, invocation.failure)


@dataclass(frozen=True)
class _GuardedTool:
    tool: FunctionTool
    described: Tool
    arguments: JsonArguments
    gate: Gate[RunContextWrapper[Any]]
    runs: Runs
    run_id: RunId
    agent_name: str
    # By run and call, what was claimed just before the call is run.
    verdicts: dict[tuple[str, str], Verdict] = field(default_factory=dict)

    def wrap(self, suspend: bool) -> FunctionTool:
        wrapper = copy.copy(self.tool)
        wrapper.on_invoke_tool = self._call
        # The tool keeps both. Its time limit must not cover the wait, and a notice would not fit its schema.
        wrapper.timeout_seconds = wrapper.output_json_schema = wrapper._output_type_adapter = None
        if suspend:
            wrapper.needs_approval = self.is_pending
            wrapper.tool_input_guardrails = [
                replace(each, name=each.get_name(), guardrail_function=partial(self._screen, each))
                for each in self.tool.tool_input_guardrails or ()
            ]
        return wrapper

    def _key(self, context: RunContextWrapper[Any], call_id: str) -> tuple[str, str]:
        run_id = self.run_id(context) if callable(self.run_id) else self.run_id
        if not (isinstance(run_id, str) and run_id):
            raise TypeError("guard_tools needs a run_id, to tell a replay of this run from another run.")
        return run_id, call_id

    async def _ask(self, context: RunContextWrapper[Any], written: Any, call_id: str, *, wait: bool) -> Verdict:
        run_id, _ = self._key(context, call_id)
        # A restored run has no turn. Its calls were posted with their conversation before it was saved.
        turn = self.runs.of(context).turns.get(call_id)
        fields = {"session_id": run_id, "messages": conversation(turn.items if turn else context.turn_input)}
        if turn:
            fields["group_id"] = digest(run_id, self.agent_name, turn.call_ids)
        # The SDK lets an agent use a call id only once in a run.
        place = run_id, self.agent_name, call_id
        proposal = Proposal(self.described, partial(self.arguments.show, written), fields, place)
        return await self.gate.ask(proposal, context, wait=wait)

    async def is_pending(self, context: RunContextWrapper[Any], written: dict[str, Any], call_id: str) -> bool:
        """Claims here, since only a claim shows a stale approval, and only here can the run be interrupted."""
        key = self._key(context, call_id)
        try:
            if key not in self.verdicts:
                self.verdicts[key] = await self._ask(context, written, call_id, wait=False)
        except PendingError:
            return True
        return False

    async def _screen(self, guardrail: ToolInputGuardrail[Any], data: Any) -> Any:
        """Closes the claim of a call that an input guardrail stops, or its outcome would be unknown."""
        allowed = False
        try:
            output = await guardrail.run(data)
            allowed = output.behavior["type"] == "allow"
            return output
        finally:
            key = self._key(data.context, data.context.tool_call_id)
            if not allowed and isinstance(verdict := self.verdicts.pop(key, None), Released):
                await drive_async(verdict.call.abandon())

    async def _call(self, context: ToolContext[Any], text: str) -> Any:
        verdict = self.verdicts.pop(self._key(context, context.tool_call_id), None)
        if verdict is None:
            written = parse_arguments(text)
            if written is None:
                return f"{self.described.name} did not run. Its arguments must be a JSON object."
            verdict = await self._ask(context, written, context.tool_call_id, wait=True)
        if isinstance(verdict, NotRunError):
            return verdict.message
        if isinstance(verdict, Replayed):
            return _tell(verdict.result, verdict.message)
        return await self._run(verdict, context)

    async def _run(self, released: Released, context: ToolContext[Any]) -> Any:
        def prepare(decided: dict[str, Any], _message: str) -> Callable[[], Any]:
            context.tool_arguments = text = self.arguments.release(decided)
            if released.call.edited and context.tool_call:
                context.tool_call = context.tool_call.model_copy(update={"arguments": text})
            return partial(invoke, self.tool, context, text)

        try:
            invocation = await released.run(prepare, _judge)
        except NotRunError as error:
            return error.message
        output = invocation.output
        if self.tool.output_json_schema is not None and context.tool_call and invocation.failure is None:
            # The wrapper has no output type, so the result is written here as the SDK would have written it.
            output = ItemHelpers.tool_call_output_item(
                context.tool_call,
                output,
                output_json_schema=self.tool.output_json_schema,
                output_type_adapter=self.tool._output_type_adapter,
            )["output"]
        notice = released.notice
        return _tell(output, notice) if notice else output
