"""Reads a graph's conversation, and writes the tool messages that go into it."""

from contextlib import suppress
from typing import Any

from langchain_core.messages import AIMessage, BaseMessage, ToolCall, ToolMessage, convert_to_messages
from langgraph.types import Command

from ._transcript import for_operator
from .errors import NotRunError

ROLES = {"human": "user", "ai": "assistant"}


def _messages_of(state: Any) -> Any:
    return state if isinstance(state, list) else state["messages"] if isinstance(state, dict) else state.messages


def _to_chat(message: BaseMessage) -> dict[str, Any]:
    chat: dict[str, Any] = {"role": ROLES.get(message.type, message.type), "content": message.content}
    if isinstance(message, AIMessage):
        calls = [{"id": call["id"], "name": call["name"], "args": call["args"]} for call in message.tool_calls]
        return {**chat, "role": "assistant", "tool_calls": calls}
    if isinstance(message, ToolMessage):
        return {**chat, "role": "tool", "name": message.name, "tool_call_id": message.tool_call_id}
    return chat


def conversation(state: Any) -> list[Any]:
    """A state without the `add_messages` reducer may hold tuples, dicts and text beside LangChain's messages."""
    messages: list[BaseMessage] = []
    for each in _messages_of(state):
        with suppress(ValueError, NotImplementedError, KeyError):
            messages += convert_to_messages([each])
    return for_operator([_to_chat(message) for message in messages])


def last_turn(state: Any) -> tuple[int, AIMessage]:
    messages = _messages_of(state)
    for position in reversed(range(len(messages))):
        if isinstance(messages[position], AIMessage):
            return position, messages[position]
    raise ValueError("The state's messages hold no message from the model.")


def _reply_in(result: object) -> ToolMessage | None:
    if isinstance(result, Command) and isinstance(result.update, dict):
        return next((each for each in result.update.get("messages", []) if isinstance(each, ToolMessage)), None)
    return result if isinstance(result, ToolMessage) else None


def judge(result: object) -> tuple[bool, object]:
    reply = _reply_in(result)
    return (reply.status == "error", reply.content) if reply else (False, None)


def tell(result: Any, message: str | None) -> Any:
    if message and (reply := _reply_in(result)):
        content = reply.content
        reply.content = f"{message}\n\n{content}" if isinstance(content, str) else [_text(message), *content]
    return result


def _text(text: str) -> dict[str, str]:
    return {"type": "text", "text": text}


def recorded_reply(call: ToolCall, content: object) -> ToolMessage:
    if not isinstance(content, str | list):
        raise TypeError("No reply was recorded.")
    return ToolMessage(content, tool_call_id=call["id"], name=call["name"])


def not_run(call: ToolCall, error: NotRunError) -> ToolMessage:
    outcome = error.review["outcome"] if error.review and error.reason == "already_resumed" else None
    status = "success" if outcome and outcome["status"] == "succeeded" else "error"
    return ToolMessage(error.message, tool_call_id=call["id"], name=call["name"], status=status)
