from __future__ import annotations

import threading
from collections.abc import Mapping
from typing import Any, TypedDict, overload

from typing_extensions import Unpack

from .._client import AsyncHoldshort, Client, Holdshort
from .._flow import Flow, awaitable, blocking
from .._handoffs import post
from ..types import Fields, Receipt
from ._handed_off import check_options, describe, message_of


class AskOptions(TypedDict, total=False):
    failures: int
    repeats: int
    fields: Fields


class _Asking:
    def __init__(self, client: Client, request: str, options: AskOptions) -> None:
        self._client = client
        self._request = request
        self._options = options
        self._lock = threading.Lock()
        self._attempts: list[dict[str, str]] = []

    def _failed(
        self, strategy: str, error: object, *, question: str | None = None, last_state: Mapping[str, Any] | None = None
    ) -> Flow[Receipt | None]:
        """Gives None while the agent should try again by itself, and then the clarification that was posted."""
        options, outcome = self._options, message_of(error)
        with self._lock:
            self._attempts.append({"strategy": strategy, "outcome": outcome})
            errors = [attempt["outcome"] for attempt in self._attempts]
            if len(errors) < options.get("failures", 3) and errors.count(outcome) < options.get("repeats", 2):
                return None
            attempts, self._attempts = self._attempts, []
        raw = {"original_request": self._request, "attempts": attempts, "errors": list(dict.fromkeys(errors))}
        asked = {name: value for name, value in {"question": question, "last_state": last_state}.items() if value}
        try:
            payload = {**options.get("fields", {}), "kind": "clarification", "raw": describe({**raw, **asked})}
            return (yield from post(self._client, payload))
        except BaseException:
            # Nobody was asked, so these still count.
            with self._lock:
                self._attempts[:0] = attempts
            raise


class Asking(_Asking):
    failed = blocking(_Asking._failed)


class AsyncAsking(_Asking):
    failed = awaitable(_Asking._failed)


@overload
def ask_after_failures(holdshort: Holdshort, *, request: str, **options: Unpack[AskOptions]) -> Asking: ...
@overload
def ask_after_failures(holdshort: AsyncHoldshort, *, request: str, **options: Unpack[AskOptions]) -> AsyncAsking: ...
def ask_after_failures(holdshort: Client, *, request: str, **options: Unpack[AskOptions]) -> Asking | AsyncAsking:
    """Asks a person about the user's `request` after three `failures`, or after two `repeats` of the same error."""
    check_options("ask_after_failures", options, AskOptions)
    return (AsyncAsking if isinstance(holdshort, AsyncHoldshort) else Asking)(holdshort, request, options)
