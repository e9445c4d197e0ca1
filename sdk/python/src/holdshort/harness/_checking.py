"""Helps to check what a function of the caller's returns, whether it is async or not."""

import inspect
from collections.abc import Callable
from typing import Any

from .._json import to_wire


def then(value: Any, check: Callable[[Any], Any]) -> Any:
    """Checks the value now, or gives a coroutine that does so once the value has been awaited."""

    async def later() -> Any:
        return check(await value)

    return later() if inspect.isawaitable(value) else check(value)


def _comparable(wire: Any) -> Any:
    if isinstance(wire, dict):
        return {key: _comparable(item) for key, item in wire.items()}
    if isinstance(wire, list):
        return [_comparable(item) for item in wire]
    # In Python, True equals 1.
    return (wire,) if isinstance(wire, bool) else wire


def same_json(one: Any, other: Any) -> bool:
    return bool(_comparable(to_wire(one, non_finite=True)) == _comparable(to_wire(other, non_finite=True)))
