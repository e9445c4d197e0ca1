"""The decorator."""

from __future__ import annotations

import functools
import inspect
import math
from collections.abc import Awaitable, Callable, Collection, Coroutine, Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, ParamSpec, Protocol, TypedDict, TypeVar, overload

from ._api import Api
from ._checkpoint import INTERRUPTIONS, GuardedCall, Preconditions
from ._flow import Flow, awaitable, blocking
from ._json import dumps, to_wire
from ._registry import Registry, Tool
from ._reviews import deadline_after
from ._signature import Signature
from ._transcript import keep_out
from .errors import NotRunError
from .types import Checkpoint, Level, Review

if TYPE_CHECKING:
    from typing_extensions import Self, Unpack

P = ParamSpec("P")
R_co = TypeVar("R_co", covariant=True)
Id_co = TypeVar("Id_co", covariant=True)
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
    failed: Callable[[Any], bool]
    record_result: bool
    on_release: Callable[[str], object]


class Guarded(Protocol[P, R_co, Id_co]):
    """A guarded function. If the function is async, so are `suspend` and `resume`."""

    def __call__(self, *args: P.args, **kwargs: P.kwargs) -> R_co:
        """Waits for the decision, and runs what was decided."""

    def __get__(self, instance: object, owner: type | None = None) -> Guarded[..., R_co, Id_co]: ...

    def suspend(self, *args: P.args, **kwargs: P.kwargs) -> Id_co:
        """Posts the call and returns the review's id. Nothing runs until `resume`."""

    def resume(self, review_id: str, *, wait: float | None = None, local: Mapping[str, Any] | None = None) -> R_co:
        """Runs what was decided, in any process. Raises PendingError if `wait` seconds pass first."""

    def using(self, *, key: str | None = None, **fields: Unpack[Checkpoint]) -> Self:
        """The same function with more payload fields. Calls under one `key` share one review and its result."""


class Decorator(Protocol):
    @overload
    def __call__(  # type: ignore[overload-overlap]
        self, function: Callable[P, Coroutine[Any, Any, T]], /
    ) -> Guarded[P, Coroutine[Any, Any, T], Coroutine[Any, Any, str]]: ...
    @overload
    def __call__(self, function: Callable[P, T], /) -> Guarded[P, T, str]: ...


class ModelDecorator(Protocol):
    @overload
    def __call__(
        self, function: Callable[P, Coroutine[Any, Any, Any]], /
    ) -> Guarded[P, Coroutine[Any, Any, str], Coroutine[Any, Any, str]]: ...
    @overload
    def __call__(self, function: Callable[P, Any], /) -> Guarded[P, str, str]: ...


@dataclass(frozen=True)
class _Guard:
    function: Callable[..., Any]
    signature: Signature
    start: Callable[[], GuardedCall]
    options: GuardOptions
    for_model: bool
    key: str | None = None
    fields: Mapping[str, Any] = field(default_factory=dict)

    def call(self, /, *args: Any, **kwargs: Any) -> Flow[Any]:
        proposed, local = self.signature.split(args, kwargs)
        show = functools.partial(self.signature.show, proposed, suspending=False)
        call = self.start()
        try:
            review = yield from call.propose(show, {}, self.key, self.fields)
            if review["status"] == "finished":
                return self._replay(call, review)
            released = yield from call.claim(review, math.inf)
        except INTERRUPTIONS:
            yield from call.abandon()
            raise
        return (yield from self._run(call, released, proposed, local))

    def suspend(self, /, *args: Any, **kwargs: Any) -> Flow[str]:
        proposed, _ = self.signature.split(args, kwargs)
        show = functools.partial(self.signature.show, proposed, suspending=True)
        call = self.start()
        try:
            return (yield from call.propose(show, {}, self.key, self.fields))["id"]
        except INTERRUPTIONS:
            yield from call.abandon()
            raise

    def resume(self, review_id: str, *, wait: float | None = None, local: Mapping[str, Any] | None = None) -> Flow[Any]:
        # An interruption withdraws nothing here: a suspended call is meant to outlive processes.
        self.signature.check_local(local or {})
        call = self.start()
        deadline = deadline_after(wait)
        review = yield from call.find(review_id)
        if review["status"] == "finished":
            return self._replay(call, review)
        released = yield from call.claim(review, deadline)
        return (yield from self._run(call, released, {}, local or {}))

    def _replay(self, call: GuardedCall, review: Review) -> Any:
        result, message = call.replay(review, self.signature.result)
        if on_release := self.options.get("on_release"):
            on_release(message)
        return self._give(result, message)

    def _give(self, result: Any, message: str) -> Any:
        return f"{message}\n\n{_text_of(result)}" if self.for_model else result

    def _telling(self, start: Callable[..., Flow[Any]]) -> Callable[..., Flow[Any]]:
        """A framework may retry a tool that raises, and each try would ask a person again."""

        def flow(*args: Any, **kwargs: Any) -> Flow[Any]:
            try:
                return (yield from start(*args, **kwargs))
            except NotRunError as error:
                return error.message

        return flow if self.for_model else start

    def _run(
        self,
        call: GuardedCall,
        released: tuple[dict[str, Any], str],
        proposed: Mapping[str, Any],
        local: Mapping[str, Any],
    ) -> Flow[Any]:
        failed = self.options.get("failed")

        def prepare(decided: dict[str, Any], message: str) -> Callable[[], Any]:
            bound = self.signature.bind(decided, proposed, local)
            if on_release := self.options.get("on_release"):
                on_release(message)
            return bound

        def judge(result: Any) -> tuple[bool, object]:
            if inspect.isawaitable(result):
                raise TypeError("The function returned work that has yet to run. Guard an async function instead.")
            return bool(failed and failed(result)), self.signature.recordable(result)

        return self._give((yield from call.run(released, prepare, judge)), released[1])

    def using(self, *, key: str | None = None, **fields: Any) -> Any:
        return replace(self, key=key or self.key, fields={**self.fields, **fields}).wrap()

    def wrap(self) -> Any:
        """A true function, so that it binds as a method and frameworks can read its signature."""
        driven: Callable[..., Any] = awaitable if _is(inspect.iscoroutinefunction, self.function) else blocking
        wrapper = functools.wraps(self.function)(driven(self._telling(self.call)))
        if self.for_model:
            wrapper.__annotations__ = {**wrapper.__annotations__, "return": str}
            vars(wrapper)["__signature__"] = inspect.signature(self.function).replace(return_annotation=str)
        vars(wrapper).update(suspend=driven(self.suspend), resume=driven(self._telling(self.resume)), using=self.using)
        return wrapper


def _text_of(result: object) -> str:
    try:
        return result if isinstance(result, str) else dumps(to_wire(result, str, non_finite=True), non_finite=True)
    except (TypeError, ValueError, RecursionError):
        return repr(result)


def _is(sort: Callable[[Any], bool], function: Callable[..., Any]) -> bool:
    return any(map(sort, (function, inspect.unwrap(function), type(function).__call__)))


def guard(api: Api, registry: Registry, function: Callable[..., Any], options: GuardOptions, for_model: bool) -> Any:
    if unknown := options.keys() - GuardOptions.__annotations__.keys():
        raise TypeError(f"guard has no option {', '.join(sorted(unknown))}.")
    if _is(inspect.isgeneratorfunction, function) or _is(inspect.isasyncgenfunction, function):
        raise TypeError("A generator does its work after it returns. Guard a function that consumes it.")
    name = options.get("name") or getattr(function, "__name__", "<lambda>")
    if name == "<lambda>":
        raise TypeError("This function has no name. Give guard one.")
    signature = Signature(function, options.get("local", ()))
    description = options.get("description") or (inspect.getdoc(function) if inspect.isroutine(function) else None)
    schema = options.get("input_schema") or signature.schema()
    tool = Tool(name, description, schema, options.get("version"), options.get("risk"))
    registry.declare(tool)
    if not (record_result := options.get("record_result", True)):
        keep_out(name)
    preconditions, fields = options.get("preconditions"), options.get("fields")
    start = functools.partial(GuardedCall, api, registry, tool, preconditions, fields, record_result)
    return _Guard(function, signature, start, options, for_model).wrap()
