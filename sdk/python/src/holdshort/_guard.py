"""The decorator."""

from __future__ import annotations

import functools
import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from ._api import Api
from ._checkpoint import INTERRUPTIONS, GuardedCall
from ._flow import Flow, awaitable, blocking
from ._guard_types import GuardOptions
from ._json import dumps, plain, to_wire
from ._registry import Registry, Tool
from ._reviews import deadline_after
from ._signature import Signature
from ._transcript import keep_out
from ._verdict import is_edited
from .errors import NotRunError, PendingError
from .types import Attempt, Review


@dataclass(frozen=True)
class _Guard:
    function: Callable[..., Any]
    signature: Signature
    start: Callable[[], GuardedCall]
    options: GuardOptions
    for_model: bool
    key: str | None = None
    wait: float | None = None
    keep_open: bool = False
    fields: Mapping[str, Any] = field(default_factory=dict)

    def call(self, /, *args: Any, **kwargs: Any) -> Flow[Attempt[Any]]:
        proposed, local = self.signature.split(args, kwargs)
        show = functools.partial(self.signature.show, proposed, suspending=False)
        call = self.start()
        deadline = deadline_after(self.wait)
        try:
            # A claim whose reply is abandoned would use up the call that `keep_open` is meant to keep.
            review = yield from call.propose(show, {}, self.key, self.fields, claiming=not self.keep_open)
            if review["status"] == "finished":
                return self._replay(call, review)
            released = yield from call.claim(review, deadline)
        except INTERRUPTIONS:
            if not self.keep_open:
                yield from call.abandon()
            raise
        return (yield from self._run(call, released, proposed, local))

    def attempt(self, /, *args: Any, **kwargs: Any) -> Flow[Attempt[Any]]:
        call = self.start()
        # Its caller gets the whole continuation.
        call.claimant.minimal = False
        try:
            return (yield from replace(self, start=lambda: call).call(*args, **kwargs))
        except (NotRunError, PendingError) as error:
            # Once the function has started, such an error is its own, from a guarded call inside it.
            if call.started:
                raise
            if isinstance(error, NotRunError):
                return Attempt(False, error.message, error.review, reason=error.reason, issues=error.issues)
            return Attempt(False, str(error), plain(error.review), reason="pending")

    def suspend(self, /, *args: Any, **kwargs: Any) -> Flow[str]:
        proposed, _ = self.signature.split(args, kwargs)
        show = functools.partial(self.signature.show, proposed, suspending=True)
        call = self.start()
        try:
            return (yield from call.propose(show, {}, self.key, self.fields))["id"]
        except INTERRUPTIONS:
            if not self.keep_open:
                yield from call.abandon()
            raise

    def resume(
        self, review_id: str, *, wait: float | None = None, local: Mapping[str, Any] | None = None
    ) -> Flow[Attempt[Any]]:
        # An interruption withdraws nothing here: a suspended call is meant to outlive processes.
        self.signature.check_local(local or {})
        call = self.start()
        deadline = deadline_after(wait)
        review = yield from call.find(review_id)
        if review["status"] == "finished":
            return self._replay(call, review)
        released = yield from call.claim(review, deadline)
        return (yield from self._run(call, released, {}, local or {}))

    def _replay(self, call: GuardedCall, review: Review) -> Attempt[Any]:
        result, message = call.replay(review, self.signature.result)
        if on_release := self.options.get("on_release"):
            on_release(message)
        return Attempt(True, message, plain(review), result, edited=is_edited(review), replayed=True)

    def _giving(self, start: Callable[..., Flow[Attempt[Any]]]) -> Callable[..., Flow[Any]]:
        """Gives the result, or with `for_model` the text for the model."""

        def flow(*args: Any, **kwargs: Any) -> Flow[Any]:
            try:
                attempt = yield from start(*args, **kwargs)
            except NotRunError as error:
                # A framework may retry a tool that raises, and each try would ask a person again.
                if self.for_model:
                    return error.message
                raise
            return f"{attempt.message}\n\n{_text_of(attempt.result)}" if self.for_model else attempt.result

        return flow

    def _run(
        self,
        call: GuardedCall,
        released: tuple[dict[str, Any], str],
        proposed: Mapping[str, Any],
        local: Mapping[str, Any],
    ) -> Flow[Attempt[Any]]:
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

        result = yield from call.run(released, prepare, judge)
        return Attempt(
            True, released[1], plain(call.review), result, edited=call.edited, continuation=call.continuation
        )

    def using(
        self, *, key: str | None = None, wait: float | None = None, keep_open: bool = False, **fields: Any
    ) -> Any:
        waiting: dict[str, Any] = {
            "wait": self.wait if wait is None else wait,
            "keep_open": keep_open or self.keep_open,
        }
        return replace(self, key=key or self.key, fields={**self.fields, **fields}, **waiting).wrap()

    def wrap(self) -> Any:
        """A true function, so that it binds as a method and frameworks can read its signature."""
        driven: Callable[..., Any] = awaitable if _is(inspect.iscoroutinefunction, self.function) else blocking
        wrapper = functools.wraps(self.function)(driven(self._giving(self.call)))
        if self.for_model:
            wrapper.__annotations__ = {**wrapper.__annotations__, "return": str}
            vars(wrapper)["__signature__"] = inspect.signature(self.function).replace(return_annotation=str)
        flows = {"attempt": self.attempt, "suspend": self.suspend, "resume": self._giving(self.resume)}
        vars(wrapper).update({name: driven(flow) for name, flow in flows.items()}, using=self.using)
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
    preconditions, fields, preview = options.get("preconditions"), options.get("fields"), options.get("preview")
    start = functools.partial(GuardedCall, api, registry, tool, preconditions, fields, record_result, preview)
    return _Guard(function, signature, start, options, for_model).wrap()
