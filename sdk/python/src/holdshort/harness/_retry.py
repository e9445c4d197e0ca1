from __future__ import annotations

import inspect
from collections.abc import Awaitable, Callable, Coroutine, Mapping
from datetime import datetime, timezone
from functools import partial
from typing import Any, TypedDict, TypeVar, overload

from typing_extensions import Unpack

from .._client import AsyncHoldshort, Client, Holdshort
from .._flow import Flow, Sleep, ask, drive, drive_async
from .._handoffs import post_review
from ..errors import NotRunError, PendingError
from ..types import Fields
from ._handed_off import HandedOffError, check_options, describe, message_of

T = TypeVar("T")


class RetryOptions(TypedDict, total=False):
    attempts: int
    pause: float
    is_passing: Callable[[Exception], bool]
    details: Callable[[], Mapping[str, Any] | Awaitable[Mapping[str, Any]]]
    fields: Fields


def _hand_off(client: Client, name: str, error: Exception, log: list[Any], options: RetryOptions) -> Flow[None]:
    details = yield from ask("details", options.get("details", dict))
    facts = {"tool_name": name, "error_message": message_of(error), "error_type": type(error).__name__}
    raw = describe({**facts, "retry_count": len(log), "retry_log": log, **details})
    review = yield from post_review(client, {**options.get("fields", {}), "kind": "tool_failure", "raw": raw})
    raise HandedOffError(review) from error


def _retry(client: Client, name: str, run: Callable[[], Any], options: RetryOptions) -> Flow[Any]:
    log: list[dict[str, str]] = []
    while True:
        try:
            result = yield run
            break
        except (NotRunError, PendingError, HandedOffError):
            # These are with a person, and another try would ask again.
            raise
        except Exception as error:
            log.append({"at": datetime.now(timezone.utc).isoformat(), "error": message_of(error)})
            is_passing = partial(options.get("is_passing", lambda _: True), error)
            if len(log) >= options.get("attempts", 3) or not (yield from ask("is_passing", is_passing)):
                yield from _hand_off(client, name, error, log, options)
        yield Sleep(options.get("pause", 1) * 2 ** (len(log) - 1))
    if inspect.iscoroutine(result):
        result.close()
        raise TypeError(f"{name} is async. Give retry_or_hand_off an AsyncHoldshort, and await it.")
    return result


@overload
def retry_or_hand_off(holdshort: Holdshort, name: str, run: Callable[[], T], **options: Unpack[RetryOptions]) -> T: ...
@overload
def retry_or_hand_off(
    holdshort: AsyncHoldshort, name: str, run: Callable[[], Awaitable[T]], **options: Unpack[RetryOptions]
) -> Coroutine[Any, Any, T]: ...
def retry_or_hand_off(holdshort: Client, name: str, run: Callable[[], Any], **options: Unpack[RetryOptions]) -> Any:
    """Calls a tool that is safe to repeat. After `attempts` failures it posts a tool failure and raises HandedOffError.

    It waits `pause` seconds before the second attempt, and twice as long before each later one. An error for which
    `is_passing` is false is handed off at once. `details` gives more raw context at the moment of the handoff.
    """
    check_options("retry_or_hand_off", options, RetryOptions)
    flow = _retry(holdshort, name, run, options)
    return drive_async(flow) if isinstance(holdshort, AsyncHoldshort) else drive(flow)
