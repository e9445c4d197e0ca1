"""From a type annotation to JSON Schema, and from JSON back to a value of that type."""

import dataclasses
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from datetime import date, datetime, time
from decimal import Decimal
from enum import Enum
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints, is_typeddict
from uuid import UUID

from ._json import check_numbers, plain, to_wire

SCALARS = {bool: "boolean", int: "integer", float: "number", Decimal: "number", str: "string", NoneType: "null"}
# Before Python 3.11, fromisoformat does not read a Z.
FROM_TEXT: dict[object, Callable[[str], object]] = {
    datetime: lambda text: datetime.fromisoformat(text.replace("Z", "+00:00")),
    date: date.fromisoformat,
    time: time.fromisoformat,
    UUID: UUID,
    Path: Path,
}
MAX_DIGITS = 4300


def _is_enum(hint: Any) -> bool:
    return isinstance(hint, type) and get_origin(hint) is None and issubclass(hint, Enum)


def _is_record(hint: Any) -> bool:
    return dataclasses.is_dataclass(hint) or is_typeddict(hint)


def schema_of(hint: Any, within: tuple[Any, ...] = ()) -> dict[str, Any]:
    """What cannot be described allows anything."""
    origin, members = get_origin(hint) or hint, get_args(hint)
    if origin in (Union, UnionType):
        return {"anyOf": [schema_of(member, within) for member in members]}
    if origin is Literal or _is_enum(hint):
        return {"enum": to_wire(members or list(hint))}
    if origin in SCALARS:
        return {"type": SCALARS[origin]}
    if origin in FROM_TEXT:
        return {"type": "string"}
    if origin in (list, Sequence, tuple):
        uniform = members and (origin is not tuple or members[-1] is ...)
        return {"type": "array", **({"items": schema_of(members[0], within)} if uniform else {})}
    if origin in (dict, Mapping):
        return {"type": "object", **({"additionalProperties": schema_of(members[1], within)} if members else {})}
    if _is_record(hint) and hint not in within:
        with suppress(NameError):
            fields = get_type_hints(hint).items()
            return {"type": "object", "properties": {name: schema_of(each, (*within, hint)) for name, each in fields}}
    return {}


def _restore_union(value: Any, members: tuple[Any, ...]) -> Any:
    faults = []
    # A member that takes the value as it is comes first, so `float | int` leaves 5 an int.
    for member in sorted(members, key=lambda member: member is not type(plain(value))):
        try:
            return restore(value, member, "it")
        except (TypeError, ValueError) as error:
            faults.append(str(error))
    raise ValueError(" ".join(faults))


def _convert(value: Any, hint: Any, path: str) -> Any:
    origin, members = get_origin(hint) or hint, get_args(hint)
    if origin in (Union, UnionType):
        return _restore_union(value, members)
    if origin is Literal or _is_enum(hint):
        for choice in members or hint:
            if to_wire(choice) == value:
                return choice
    elif hasattr(hint, "model_validate"):
        return hint.model_validate(plain(value))
    elif origin in (int, float, Decimal):
        if type(value) in (int, Decimal) and Decimal(value).adjusted() < MAX_DIGITS:
            return origin(Decimal(value))
    elif origin in FROM_TEXT:
        if isinstance(value, str):
            return FROM_TEXT[origin](value)
    elif origin in (list, Sequence, tuple):
        if isinstance(value, list):
            fixed = origin is tuple and members and members[-1] is not ...
            hints = members if fixed else [members[0] if members else Any] * len(value)
            items = [_convert(item, each, path) for item, each in zip(value, hints, strict=True)]
            return tuple(items) if origin is tuple else items
    elif origin in (dict, Mapping):
        if isinstance(value, dict):
            return {key: _convert(item, members[1] if members else Any, path) for key, item in value.items()}
    elif _is_record(hint):
        if isinstance(value, dict):
            types = get_type_hints(hint)
            return hint(**{key: _convert(item, types.get(key, Any), f"{path}.{key}") for key, item in value.items()})
    elif hasattr(hint, "__supertype__"):
        return _convert(value, hint.__supertype__, path)
    elif hint is Any or not isinstance(origin, type) or isinstance(plain(value), origin):
        return plain(value)
    raise TypeError(f"{path} does not fit {getattr(hint, '__name__', hint)}.")


def restore(value: Any, hint: Any, path: str) -> Any:
    """Raises rather than round a number."""
    restored = _convert(value, hint, path)
    check_numbers(value, to_wire(restored, repr), path)
    return restored
