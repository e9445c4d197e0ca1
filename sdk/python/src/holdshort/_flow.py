"""The client's logic is written once, as generators that yield what they need done. Two drivers do it."""

import asyncio
import functools
import inspect
import ssl
import time
from collections.abc import Callable, Coroutine, Generator
from dataclasses import dataclass
from typing import Any, ParamSpec, TypeVar

import httpx

P = ParamSpec("P")
T = TypeVar("T")


@dataclass(frozen=True)
class Sleep:
    seconds: float


# A request to send, a pause, or the user's code to call. Its result or its error goes back into the generator.
Step = httpx.Request | Sleep | Callable[[], Any]
Flow = Generator[Step, Any, T]


def ask(name: str, function: Callable[[], Any]) -> Flow[Any]:
    """Calls a function that the caller gave as the option `name`. Only the async driver can await one."""
    value = yield function
    if inspect.iscoroutine(value):
        value.close()
        raise TypeError(f"{name} is async, and this call is not. Give a plain function.")
    return value


@functools.cache
def _tls() -> ssl.SSLContext:
    return httpx.create_ssl_context()


# Each flow has its own connection, so a client is safe across threads, forks and event loops, and needs no closing.
def drive(flow: Flow[T]) -> T:
    advance: Callable[[Any], Step] = flow.send
    value: Any = None
    with httpx.Client(verify=_tls()) as http:
        while True:
            try:
                step = advance(value)
            except StopIteration as end:
                result: T = end.value
                return result
            advance, value = flow.send, None
            try:
                if isinstance(step, httpx.Request):
                    value = http.send(step)
                elif isinstance(step, Sleep):
                    time.sleep(step.seconds)
                else:
                    value = step()
            except BaseException as error:
                advance, value = flow.throw, error


async def drive_async(flow: Flow[T]) -> T:
    advance: Callable[[Any], Step] = flow.send
    value: Any = None
    async with httpx.AsyncClient(verify=_tls()) as http:
        while True:
            try:
                step = advance(value)
            except StopIteration as end:
                result: T = end.value
                return result
            advance, value = flow.send, None
            try:
                if isinstance(step, httpx.Request):
                    value = await http.send(step)
                elif isinstance(step, Sleep):
                    await asyncio.sleep(step.seconds)
                elif inspect.isawaitable(value := step()):
                    value = await value
            except GeneratorExit:
                raise
            except BaseException as error:
                advance, value = flow.throw, error


def blocking(start: Callable[P, Flow[T]]) -> Callable[P, T]:
    @functools.wraps(start)
    def call(*args: P.args, **kwargs: P.kwargs) -> T:
        return drive(start(*args, **kwargs))

    return call


def awaitable(start: Callable[P, Flow[T]]) -> Callable[P, Coroutine[Any, Any, T]]:
    @functools.wraps(start)
    async def call(*args: P.args, **kwargs: P.kwargs) -> T:
        return await drive_async(start(*args, **kwargs))

    return call
