"""The conversation that an adapter sends with a call."""

from collections.abc import Mapping, Sequence
from typing import Any

from ._json import dumps, to_wire

MAX_TEXT_LENGTH = 20_000
MAX_TOTAL_LENGTH = 500_000
MAX_DEPTH = 30

# For the whole process, since the call that carries a result may belong to another client or adapter.
_unrecorded: set[str] = set()


def keep_out(tool: str) -> None:
    """Leaves this tool's results out of every conversation that is sent from now on."""
    _unrecorded.add(tool)


def is_kept_out(tool: str) -> bool:
    return tool in _unrecorded


def _shorten(value: Any, depth: int = 0) -> Any:
    if depth > MAX_DEPTH:
        return "[nested too deeply to include]"
    if isinstance(value, bytes | bytearray | memoryview):
        return f"[{len(value)} bytes]"
    if isinstance(value, Mapping):
        return {str(key): _shorten(item, depth + 1) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_shorten(item, depth + 1) for item in value]
    if isinstance(value, str):
        return value if len(value) <= MAX_TEXT_LENGTH else f"[{len(value)} characters, too long to include]"
    try:
        wire = to_wire(value, lambda part: f"[{type(part).__name__}]", non_finite=True)
    except (TypeError, ValueError, RecursionError):
        return f"[{type(value).__name__}]"
    return _shorten(wire, depth) if isinstance(wire, dict | list | str) else wire


def _without_unrecorded(messages: Sequence[Mapping[str, Any]]) -> list[Mapping[str, Any]]:
    names: dict[object, object] = {}
    kept = []
    for message in messages:
        names |= {call.get("id"): call.get("name") for call in message.get("tool_calls") or ()}
        if message.get("role") == "tool":
            called = names.get(message.get("tool_call_id"))
            name = message.get("name") or called
            # A result whose call has been trimmed from the history could be any tool's.
            if _unrecorded & {name, called} or (_unrecorded and name is None):
                message = {"role": "tool", "name": name, "content": "[not recorded]"}
        kept.append(message)
    return kept


def for_operator(messages: Sequence[Mapping[str, Any]]) -> list[Any]:
    """The newest messages that fit, so that a long conversation or an attachment never gets a call refused.

    A message has `role` and `content`. The model's has `tool_calls`, each with `id`, `name` and `args`, and a result
    has the role `tool` and a `tool_call_id`. Long text is left out whole, since half a secret would escape masking.
    """
    kept = []
    room = MAX_TOTAL_LENGTH
    for message in reversed(_without_unrecorded(messages)):
        short = _shorten(message)
        room -= len(dumps(short, non_finite=True))
        if room < 0:
            break
        kept.append(short)
    return kept[::-1]
