from __future__ import annotations

import math
import threading
import time
from collections.abc import Awaitable, Callable, Mapping
from typing import Any, TypedDict, overload
from uuid import uuid4

from typing_extensions import Unpack

from .._client import AsyncHoldshort, Client, Holdshort
from .._flow import Flow, ask, awaitable, blocking
from .._handoffs import post_review
from ..types import Fields, Review
from ._handed_off import HandedOffError, check_options, describe

Progress = Callable[[], Mapping[str, Any] | Awaitable[Mapping[str, Any]]]


class BudgetOptions(TypedDict, total=False):
    steps: int
    seconds: float
    fields: Fields


class _Budget:
    def __init__(self, client: Client, progress: Progress, options: BudgetOptions) -> None:
        self._client = client
        self._progress = progress
        self._fields = options.get("fields", {})
        self._left: float = options.get("steps", math.inf)
        self._end = time.monotonic() + options.get("seconds", math.inf)
        self._lock = threading.Lock()
        self._key = uuid4().hex
        self._raw: dict[str, Any] | None = None
        self._review: Review | None = None

    def _spend(self, steps: int = 1) -> Flow[None]:
        """Call it before each step. Raises HandedOffError once the budget is gone."""
        with self._lock:
            self._left -= steps
            has_steps = self._left >= 0
        if has_steps and time.monotonic() < self._end:
            return
        if self._raw is None:
            progress = yield from ask("progress", self._progress)
            raw = describe({**progress, "termination_reason": "TIMEOUT" if has_steps else "STEP_BUDGET_EXHAUSTED"})
            # Steps that run out together post the same payload under the same key, which makes one review.
            with self._lock:
                self._raw = self._raw or raw
        payload = {**self._fields, "kind": "incomplete_task", "raw": self._raw}
        self._review = self._review or (yield from post_review(self._client, payload, self._key))
        raise HandedOffError(self._review)


class Budget(_Budget):
    spend = blocking(_Budget._spend)


class AsyncBudget(_Budget):
    spend = awaitable(_Budget._spend)


@overload
def budget(holdshort: Holdshort, *, progress: Progress, **options: Unpack[BudgetOptions]) -> Budget: ...
@overload
def budget(holdshort: AsyncHoldshort, *, progress: Progress, **options: Unpack[BudgetOptions]) -> AsyncBudget: ...
def budget(holdshort: Client, *, progress: Progress, **options: Unpack[BudgetOptions]) -> Budget | AsyncBudget:
    """Limits a task to `steps` and `seconds`. Past either, `spend` posts one incomplete task, built from `progress`."""
    check_options("budget", options, BudgetOptions)
    return (AsyncBudget if isinstance(holdshort, AsyncHoldshort) else Budget)(holdshort, progress, options)
