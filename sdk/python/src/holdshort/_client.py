from __future__ import annotations

from collections.abc import Callable, Coroutine
from typing import TYPE_CHECKING, Any, Literal, ParamSpec, TypeVar, overload

from . import _handoffs as handoffs
from ._api import Api
from ._flow import awaitable, blocking
from ._guard import guard
from ._guard_types import Decorator, Guarded, GuardOptions, ModelDecorator
from ._registry import Registry, Tool
from .types import Attempt

if TYPE_CHECKING:
    from typing_extensions import Unpack

P = ParamSpec("P")
T = TypeVar("T")


class Client:
    def __init__(
        self, url: str | None = None, api_key: str | None = None, *, retry_for: float = 60, register: bool = True
    ) -> None:
        """`url` and `api_key` default to HOLDSHORT_URL and HOLDSHORT_API_KEY.

        A request that keeps failing is tried for `retry_for` seconds. With `register=False` the agent's registry is
        left alone, and each call carries its own schema.
        """
        self._api = Api(url, api_key, retry_for)
        self._registry = Registry(self._api, register)

    def register(self, tool: Tool) -> None:
        """Announces a tool ahead of its first `checkpoint`, so that all of them are registered in one request."""
        self._registry.declare(tool)

    @overload
    def guard(  # type: ignore[overload-overlap]
        self, function: Callable[P, Coroutine[Any, Any, T]], /, **options: Unpack[GuardOptions]
    ) -> Guarded[P, Coroutine[Any, Any, T], Coroutine[Any, Any, str], Coroutine[Any, Any, Attempt[T]]]: ...
    @overload
    def guard(self, function: Callable[P, T], /, **options: Unpack[GuardOptions]) -> Guarded[P, T, str, Attempt[T]]: ...
    @overload
    def guard(self, /, **options: Unpack[GuardOptions]) -> Decorator: ...
    @overload
    def guard(self, /, *, for_model: Literal[True], **options: Unpack[GuardOptions]) -> ModelDecorator: ...
    def guard(
        self, function: Callable[..., Any] | None = None, /, *, for_model: bool = False, **options: Unpack[GuardOptions]
    ) -> Any:
        """Makes a function, sync or async, run only as decided. Otherwise calling it raises NotRunError.

        With `for_model=True` it returns text for the model instead: what was decided, and the result if it ran.
        """
        if function is None:
            return lambda function: guard(self._api, self._registry, function, options, for_model)
        return guard(self._api, self._registry, function, options, for_model)


class Holdshort(Client):
    """The client whose methods block."""

    incomplete_task = blocking(handoffs.incomplete_task)
    tool_failure = blocking(handoffs.tool_failure)
    snapshot = blocking(handoffs.snapshot)
    clarification = blocking(handoffs.clarification)
    post = blocking(handoffs.post)
    checkpoint = blocking(handoffs.checkpoint)
    payload = blocking(handoffs.payload)
    resume = blocking(handoffs.resume)
    report = blocking(handoffs.report)
    report_task = blocking(handoffs.report_task)
    inbox = blocking(handoffs.inbox)
    review = blocking(handoffs.review)
    withdraw = blocking(handoffs.withdraw)


class AsyncHoldshort(Client):
    """The client whose methods are awaited, under asyncio."""

    incomplete_task = awaitable(handoffs.incomplete_task)
    tool_failure = awaitable(handoffs.tool_failure)
    snapshot = awaitable(handoffs.snapshot)
    clarification = awaitable(handoffs.clarification)
    post = awaitable(handoffs.post)
    checkpoint = awaitable(handoffs.checkpoint)
    payload = awaitable(handoffs.payload)
    resume = awaitable(handoffs.resume)
    report = awaitable(handoffs.report)
    report_task = awaitable(handoffs.report_task)
    inbox = awaitable(handoffs.inbox)
    review = awaitable(handoffs.review)
    withdraw = awaitable(handoffs.withdraw)
