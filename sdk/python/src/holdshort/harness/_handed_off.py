"""What the pieces that post a handoff share."""

from collections.abc import Mapping
from typing import Any

from .._json import to_wire
from ..errors import HoldshortError
from ..types import Review


class HandedOffError(HoldshortError):
    """The work is with a person now. Let it end the agent's run: do not catch it to try another way."""

    def __init__(self, review: Review) -> None:
        super().__init__(f"Handed off to a person as review #{review['number']}: {review['title']}")
        self.review = review


def message_of(error: object) -> str:
    return str(error) or type(error).__name__


def describe(raw: Mapping[str, Any]) -> dict[str, Any]:
    """A copy in which an object that JSON cannot hold is text, so that it does not cost the handoff."""
    described: dict[str, Any] = to_wire(raw, repr, non_finite=True)
    return described


def check_options(function: str, options: Mapping[str, Any], known: type) -> None:
    if unknown := options.keys() - known.__annotations__.keys():
        raise TypeError(f"{function} has no option {', '.join(sorted(unknown))}.")
