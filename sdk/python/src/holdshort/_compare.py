"""The two comparisons of a round trip. Each raises a ValueError that names the first difference."""

import re
from collections import OrderedDict, defaultdict, deque
from collections.abc import Callable
from contextlib import suppress
from datetime import date, time, timedelta
from decimal import Decimal
from enum import Enum
from pathlib import PurePath
from types import MappingProxyType, NoneType
from typing import Any

from pydantic import TypeAdapter

from ._json import dumps, to_wire

NUMBERS = (int, float, Decimal)
SCALARS = (NoneType, bool, str, *NUMBERS)
LISTS = (list, tuple, deque)
DICTS = (dict, OrderedDict, defaultdict, MappingProxyType)
FINER_THAN_MICROSECONDS = re.compile(r"\.\d{6}0*[1-9]")


class Unordered(list[Any]):
    """The members of a set."""


class Spelling(str):
    """The text of a value that can be written in several ways, such as a time or a URL."""

    value: object

    def also_written(self, text: str) -> bool:
        if isinstance(self.value, date | time | timedelta) and FINER_THAN_MICROSECONDS.search(text):
            return False
        with suppress(Exception):
            # The bare type reads it, so a validator's change is never taken for a spelling.
            kind = PurePath if isinstance(self.value, PurePath) else type(self.value)
            return bool(TypeAdapter(kind).validate_python(text) == self.value)
        return False


IsDefault = Callable[[str, Any], bool]


def check_says(released: Any, serialized: Any, path: str, is_default: IsDefault) -> None:
    """`serialized` must say what `released` says, and may add only defaults that the review showed."""
    if isinstance(released, dict) and isinstance(serialized, dict):
        for key, item in released.items():
            if key not in serialized:
                raise ValueError(f"{path}.{key} would be lost.")
            check_says(item, serialized[key], f"{path}.{key}", is_default)
        for key, item in serialized.items():
            if key not in released and not is_default(key, item):
                raise ValueError(f"{path}.{key} is left out, and would get a value that the review does not show.")
    elif isinstance(released, list) and isinstance(serialized, list):
        if len(released) != len(serialized):
            raise ValueError(f"{path} would have {len(serialized)} items instead of {len(released)}.")
        if isinstance(serialized, Unordered):
            released, serialized = sorted(released, key=_order), sorted(serialized, key=_order)
        for index, (item, other) in enumerate(zip(released, serialized, strict=True)):
            check_says(item, other, f"{path}[{index}]", is_default)
    elif type(released) in NUMBERS and type(serialized) in NUMBERS:
        if to_wire(released) != to_wire(serialized):
            raise ValueError(f"{path} would be rounded or changed from {released} to {serialized}.")
    elif dumps(released) != dumps(serialized) and not _is_respelled(released, serialized):
        raise ValueError(f"{path} would be changed from {dumps(released)} to {dumps(serialized)}.")


def _order(item: Any) -> tuple[int, Any]:
    return (0, to_wire(item)) if type(item) in NUMBERS else (1, dumps(item))


def _is_respelled(released: Any, serialized: Any) -> bool:
    if isinstance(released, str) and isinstance(serialized, Decimal):
        with suppress(ArithmeticError):
            return Decimal(released) == serialized
    return isinstance(released, str) and isinstance(serialized, Spelling) and serialized.also_written(released)


def is_json(value: Any) -> bool:
    """Such a value has no room to hide anything."""
    if type(value) is dict:
        return all(type(key) is str and is_json(item) for key, item in value.items())
    return all(map(is_json, value)) if type(value) in (list, tuple) else type(value) in SCALARS


def check_same(given: Any, rebuilt: Any, path: str) -> None:
    """Looks at types and attributes, since `==` can pass over both. Names no value, since it may be a secret."""
    if given is rebuilt:
        return
    kinds = {type(given), type(rebuilt)}
    if kinds <= {*NUMBERS}:
        same = to_wire(given, non_finite=True) == to_wire(rebuilt, non_finite=True)
    elif _stands_for(given, rebuilt) or _stands_for(rebuilt, given):
        same = given == rebuilt
    elif not (len(kinds) == 1 or kinds <= {*LISTS} or kinds <= {*DICTS} or kinds <= {set, frozenset}):
        raise ValueError(f"{path} is a {type(given).__name__}, but its JSON is read as a {type(rebuilt).__name__}.")
    elif isinstance(given, LISTS):
        same = len(given) == len(rebuilt)
        for index, (item, other) in enumerate(zip(given, rebuilt, strict=False)):
            check_same(item, other, f"{path}[{index}]")
    elif isinstance(given, DICTS):
        for key in (*given, *rebuilt):
            if key not in given or key not in rebuilt:
                raise ValueError(f"{path}.{key} does not come back from its JSON.")
        for key in given:
            check_same(given[key], rebuilt[key], f"{path}.{key}")
        same = True
    elif (attributes := _attributes(given)) is not None:
        check_same(attributes, _attributes(rebuilt), path)
        same = True
    else:
        same = given == rebuilt
    if not same:
        raise ValueError(f"{path} holds something that the review would not show exactly.")


def _stands_for(value: Any, bare: Any) -> bool:
    """Whether `value` is a string or a number and no more, as an IntEnum's member or a NumPy float is."""
    stateless = isinstance(value, Enum) or not getattr(value, "__dict__", None)
    return type(bare) in (str, int, float) and isinstance(value, type(bare)) and stateless


def _attributes(value: Any) -> dict[str, Any] | None:
    """All that a model, a dataclass or an object with no `==` holds, whether or not it is serialized."""
    if hasattr(value, "__pydantic_private__"):
        return {**vars(value), **(value.__pydantic_extra__ or {}), **(value.__pydantic_private__ or {})}
    if hasattr(value, "__dataclass_fields__"):
        fields = {name: getattr(value, name, None) for name in value.__dataclass_fields__}
        return {**fields, **{k: v for k, v in getattr(value, "__dict__", {}).items() if k != "__orig_class__"}}
    kind: Any = type(value)
    return getattr(value, "__dict__", None) if kind.__eq__ is object.__eq__ else None
