"""What the decorator takes and gives, for type checkers."""

from __future__ import annotations

from collections.abc import Awaitable, Callable, Collection, Coroutine, Mapping
from typing import TYPE_CHECKING, Any, ParamSpec, Protocol, TypedDict, TypeVar, overload

from ._checkpoint import Preconditions
from ._preview import MakePreview
from .types import Attempt, Checkpoint, Level

if TYPE_CHECKING:
    from typing_extensions import Self, Unpack

P = ParamSpec("P")
R_co = TypeVar("R_co", covariant=True)
Id_co = TypeVar("Id_co", covariant=True)
Attempt_co = TypeVar("Attempt_co", covariant=True)
T = TypeVar("T")


class GuardOptions(TypedDict, total=False):
    name: str
    description: str
    version: str
    risk: Level
    input_schema: dict[str, Any]
    local: Collection[str]
    fields: Checkpoint | Callable[[dict[str, Any]], Checkpoint | Awaitable[Checkpoint | None] | None]
    preconditions: Preconditions
    preview: MakePreview
    failed: Callable[[Any], bool]
    record_result: bool
    on_release: Callable[[str], object]


class Guarded(Protocol[P, R_co, Id_co, Attempt_co]):
    """A guarded function. If the function is async, so are `attempt`, `suspend` and `resume`."""

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> R_co:
        """Waits for the decision, and runs what was decided."""

    def __get__(self, instance: object, owner: type | None = None) -> Guarded[..., R_co, Id_co, Attempt_co]: ...

    def attempt(self, *args: P.args, **kwargs: P.kwargs) -> Attempt_co:
        """The same, but says what happened. Only the function's own exceptions are raised."""

    def suspend(self, *args: P.args, **kwargs: P.kwargs) -> Id_co:
        """Posts the call and returns the review's id. Nothing runs until `resume`."""

    def resume(self, review_id: str, *, wait: float | None = None, local: Mapping[str, Any] | None = None) -> R_co:
        """Runs what was decided, in any process. Raises PendingError if `wait` seconds pass first."""

    def using(
        self,
        *,
        key: str | None = None,
        wait: float | None = None,
        keep_open: bool = False,
        **fields: Unpack[Checkpoint],
    ) -> Self:
        """The same function with more payload fields. Calls under one `key` share one review and its result.

        After `wait` seconds a call raises PendingError. With `keep_open`, an interruption withdraws nothing.
        """


class Decorator(Protocol):
    @overload
    def __call__(  # type: ignore[overload-overlap]
        self, function: Callable[P, Coroutine[Any, Any, T]], /
    ) -> Guarded[P, Coroutine[Any, Any, T], Coroutine[Any, Any, str], Coroutine[Any, Any, Attempt[T]]]: ...
    @overload
    def __call__(self, function: Callable[P, T], /) -> Guarded[P, T, str, Attempt[T]]: ...


class ModelDecorator(Protocol):
    @overload
    def __call__(
        self, function: Callable[P, Coroutine[Any, Any, Any]], /
    ) -> Guarded[P, Coroutine[Any, Any, str], Coroutine[Any, Any, str], Coroutine[Any, Any, Attempt[Any]]]: ...
    @overload
    def __call__(self, function: Callable[P, Any], /) -> Guarded[P, str, str, Attempt[Any]]: ...
