"""Pydantic AI's messages: what the operator is shown of them, and how a notice joins a tool's result."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

from pydantic_ai.messages import (
    ModelMessage,
    ModelRequest,
    ModelResponse,
    RetryPromptPart,
    SystemPromptPart,
    ToolCallPart,
    ToolReturn,
    ToolReturnPart,
    UserPromptPart,
    is_multi_modal_content,
)

from ._transcript import for_operator, is_kept_out


def find_call(messages: Sequence[ModelMessage], call_id: str | None) -> tuple[int, ToolCallPart | None]:
    """How many turns the model has had, and this call in the last. A call that other code makes is in no message."""
    turns = [message for message in messages if isinstance(message, ModelResponse)]
    calls = turns[-1].tool_calls if turns else []
    return len(turns), next((call for call in calls if call.tool_call_id == call_id), None)


def _without_files(content: Any) -> Any:
    if isinstance(content, list | tuple):
        return [_without_files(item) for item in content]
    return f"[{content.kind}]" if is_multi_modal_content(content) else content


def _chat_of(request: ModelRequest) -> Iterator[dict[str, Any]]:
    # What a tool returns as `content` is stored as a user's prompt, after the results.
    withheld = False
    for part in request.parts:
        if isinstance(part, ToolReturnPart | RetryPromptPart) and part.tool_name:
            withheld = withheld or is_kept_out(part.tool_name)
            reply = {"name": part.tool_name, "tool_call_id": part.tool_call_id, "content": _without_files(part.content)}
            yield {"role": "tool", **reply}
        elif isinstance(part, SystemPromptPart):
            yield {"role": "system", "content": part.content}
        elif isinstance(part, UserPromptPart):
            yield {"role": "user", "content": "[not recorded]" if withheld else _without_files(part.content)}


def conversation(messages: Sequence[ModelMessage]) -> list[Any]:
    chat: list[dict[str, Any]] = []
    for message in messages:
        if isinstance(message, ModelRequest):
            chat += _chat_of(message)
        else:
            calls = [
                {"id": call.tool_call_id, "name": call.tool_name, "args": call.args} for call in message.tool_calls
            ]
            chat.append({"role": "assistant", "content": message.text or "", "tool_calls": calls})
    return for_operator(chat)


def recordable(result: Any) -> Any:
    return result.return_value if isinstance(result, ToolReturn) else result


def tell(result: Any, notice: str) -> Any:
    if isinstance(result, ToolReturn):
        return replace(result, return_value=tell(result.return_value, notice))
    if isinstance(result, str):
        return f"{notice}\n\n{result}"
    # A file reaches the model as a file only from the outermost list.
    has_files = isinstance(result, list) and any(map(is_multi_modal_content, result))
    return [notice, *result] if has_files else [notice, result]
