"""JSON in which no number changes."""

import dataclasses
import json
from collections.abc import Callable, Mapping
from datetime import date, time
from decimal import Decimal
from enum import Enum
from functools import partial
from pathlib import PurePath
from typing import Any
from uuid import UUID


def _refuse(value: object) -> Any:
    raise TypeError(f"A value of type {type(value).__name__} cannot be sent as JSON.")


def to_wire(value: Any, fallback: Callable[[object], Any] = _refuse, *, non_finite: bool = False) -> Any:
    """A copy made of JSON's types alone, in which every fraction is a Decimal. NaN and infinity need `non_finite`."""
    convert = partial(to_wire, fallback=fallback, non_finite=non_finite)
    if isinstance(value, Enum):
        return convert(value.value)
    if isinstance(value, str):
        return str.__str__(value)
    if value is None or isinstance(value, int):
        return value
    if isinstance(value, float | Decimal):
        number = Decimal(float.__repr__(value)) if isinstance(value, float) else value
        if not (non_finite or number.is_finite()):
            raise ValueError(f"JSON has no way to write {value}.")
        return Decimal("NaN") if number.is_nan() else number
    if isinstance(value, Mapping):
        if not all(isinstance(key, str) for key in value):
            raise TypeError("The keys of a JSON object must be strings.")
        return {key: convert(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [convert(item) for item in value]
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, UUID | PurePath):
        return str(value)
    if dataclasses.is_dataclass(value):
        return {each.name: convert(getattr(value, each.name)) for each in dataclasses.fields(value)}
    if hasattr(value, "model_dump"):
        return convert(value.model_dump(by_alias=True))
    return fallback(value)


def _write(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ",".join(f"{json.dumps(key)}:{_write(item)}" for key, item in value.items()) + "}"
    if isinstance(value, list):
        return "[" + ",".join(map(_write, value)) + "]"
    return str(value) if isinstance(value, Decimal) else json.dumps(value)


def dumps(value: Any, *, non_finite: bool = False) -> str:
    return _write(to_wire(value, non_finite=non_finite))


def loads(text: str | bytes) -> Any:
    # By way of Decimal, because int() refuses text of more than 4,300 digits.
    return json.loads(text, parse_float=Decimal, parse_int=lambda digits: int(Decimal(digits)))


def plain(value: Any) -> Any:
    """Turns each Decimal into a float, unless that would round it."""
    if isinstance(value, dict):
        return {key: plain(item) for key, item in value.items()}
    if isinstance(value, list):
        return [plain(item) for item in value]
    if isinstance(value, Decimal) and Decimal(repr(float(value))) == value:
        return float(value)
    return value


def check_kept(given: Any, converted: Any, path: str, *, keys: bool = True) -> None:
    """Raises if a conversion changed a number, or dropped one of the `keys`. Both values are in wire form."""
    if isinstance(given, dict) and isinstance(converted, dict):
        for key in given:
            if key in converted:
                check_kept(given[key], converted[key], f"{path}.{key}", keys=keys)
            elif keys:
                raise ValueError(f"{path}.{key} would be lost.")
    elif isinstance(given, list) and isinstance(converted, list):
        for index, (item, other) in enumerate(zip(given, converted, strict=False)):
            check_kept(item, other, f"{path}[{index}]", keys=keys)
    elif isinstance(given, int | Decimal) and isinstance(converted, int | Decimal) and given != converted:
        raise ValueError(f"{path} would be rounded or changed from {given} to {converted}.")
