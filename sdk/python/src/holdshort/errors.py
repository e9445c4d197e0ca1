"""Everything that the client raises."""

from typing import Any

from .types import Issue, Review
from .types import Reason as Reason


class HoldshortError(Exception):
    """The base of this package's errors."""

    def __reduce__(self) -> tuple[Any, ...]:
        # Task queues pickle errors, and the default would call each constructor with the message alone.
        return Exception.__new__, (type(self), *self.args), {**self.__dict__, "args": self.args}


class NotRunError(HoldshortError):
    """The guarded function was not called. `message` is written for the agent's model.

    If Holdshort refused the request, `code` is the API's, and `issues` says which values do not fit.
    """

    def __init__(self, reason: Reason, message: str, review: Review | None = None) -> None:
        super().__init__(message)
        self.reason = reason
        self.message = message
        self.review = review
        self.code: str | None = None
        self.issues: list[Issue] = []


class PendingError(HoldshortError):
    """The wait ended before anyone decided. Nothing ran, and the review can be resumed later."""

    def __init__(self, review: Review) -> None:
        super().__init__(f"Review {review['id']} is still waiting for a person. Nothing ran.")
        self.review = review


class RefusedError(HoldshortError):
    """Holdshort refused a request. `code` is the API's stable code, and `problem` the whole reply."""

    def __init__(self, status: int, problem: dict[str, Any]) -> None:
        super().__init__(str(problem.get("detail", problem["code"])))
        self.status = status
        self.code: str = problem["code"]
        self.problem = problem


class UnavailableError(HoldshortError):
    """No reply came that could be understood."""


class ChecksumError(HoldshortError):
    """A snapshot did not arrive as it was stored."""


class WebhookError(HoldshortError):
    """A webhook is not from Holdshort, or is too old."""
