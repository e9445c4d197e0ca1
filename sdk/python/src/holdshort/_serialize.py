"""From a value to what a review shows of it."""

from collections import deque
from collections.abc import Iterator, Mapping
from datetime import date, time
from decimal import Decimal
from enum import Enum
from typing import Any

from pydantic import TypeAdapter
from pydantic_core import to_jsonable_python

from ._compare import Spelling, Unordered
from ._json import dumps

SEQUENCES = (list, tuple, deque)


def serialize(adapter: TypeAdapter[Any], value: Any, by_alias: bool) -> Any:
    """Pydantic's JSON, except that a Decimal stays a number, and that sets and spellings are marked."""
    options: dict[str, Any] = {"by_alias": by_alias, "round_trip": True, "warnings": False}
    native = adapter.dump_python(value, **options)
    _refuse_iterators(native)
    return _mark(adapter.dump_python(value, mode="json", **options), native)


def _refuse_iterators(native: Any) -> None:
    if isinstance(native, Iterator):
        raise TypeError("An iterator cannot be shown without using it up. Pass a list.")
    if isinstance(native, (Mapping, *SEQUENCES)):
        for item in native.values() if isinstance(native, Mapping) else native:
            _refuse_iterators(item)


def _mark(written: Any, native: Any) -> Any:
    if isinstance(native, Enum):
        native = native.value
    if isinstance(written, dict) and isinstance(native, Mapping) and len(written) == len(native):
        return {key: _mark(item, other) for (key, item), other in zip(written.items(), native.values(), strict=True)}
    if isinstance(written, list) and isinstance(native, SEQUENCES) and len(written) == len(native):
        return list(map(_mark, written, native))
    if isinstance(written, list) and isinstance(native, set | frozenset):
        decimals = {str(item): item for item in native if isinstance(item, Decimal)}
        # Sorted, because a set's order differs between processes, and a repeated call must post the same text.
        return Unordered(sorted((decimals.get(str(item), item) for item in written), key=dumps))
    if isinstance(native, Decimal) and written == str(native):
        return native
    if type(native) is int and type(written) is float and written == float(native):
        return native
    if isinstance(written, str) and not isinstance(native, str) and written == to_jsonable_python(native, fallback=id):
        spelling = Spelling(native.isoformat() if isinstance(native, date | time) else written)
        spelling.value = native
        return spelling
    return written
