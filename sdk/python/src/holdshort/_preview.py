"""A call's preview, made by the caller's function. Whatever goes wrong with it, the call still reaches a person."""

from collections import OrderedDict
from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any
from weakref import WeakKeyDictionary

from ._api import Api
from ._flow import Flow, ask
from ._json import dumps, plain, to_wire
from .errors import RefusedError
from .types import Preview, Review

Made = Preview | Awaitable[Preview | None] | None
MakePreview = Callable[[dict[str, Any]], Made]

MAX_LENGTH = 1_000_000
MAX_ERROR_LENGTH = 300
MAX_REMEMBERED = 100
# The refusals of a post that its preview may have caused.
REFUSALS = ("too_large", "too_deep", "invalid_payload")

# By client and step, the fields that were posted. A framework posts a waiting call again each time that it wakes.
_posted: WeakKeyDictionary[Api, OrderedDict[str, dict[str, Any]]] = WeakKeyDictionary()


def _failed(error: Exception) -> dict[str, Any]:
    return {"preview_error": f"{type(error).__name__}: {error}"[:MAX_ERROR_LENGTH]}


def _fields_from(make: MakePreview, arguments: dict[str, Any]) -> Flow[dict[str, Any]]:
    try:
        made = yield from ask("preview", partial(make, plain(arguments)))
        if made is None:
            return {}
        if not isinstance(preview := to_wire(made), dict):
            raise TypeError(f"A preview must be a dict, and not of type {type(made).__name__}.")
        if len(dumps(preview)) > MAX_LENGTH:
            raise ValueError(f"The preview is over {MAX_LENGTH:,} characters long.")
    except Exception as error:
        return _failed(error)
    return {"preview": preview}


def post_with_preview(
    api: Api,
    make: MakePreview,
    arguments: dict[str, Any],
    step: str | None,
    post: Callable[[dict[str, Any]], Flow[Review]],
) -> Flow[Review]:
    """`post` takes the fields to add to the payload. `step` is the same for those posts that share one review."""
    posted = _posted.setdefault(api, OrderedDict())
    fields = posted.get(step) if step else None
    if fields is None:
        fields = yield from _fields_from(make, arguments)
    try:
        review = yield from post(fields)
    except RefusedError as error:
        if "preview" not in fields or error.code not in REFUSALS:
            raise
        fields = _failed(error)
        review = yield from post(fields)
    if step:
        posted[step] = fields
        if len(posted) > MAX_REMEMBERED:
            posted.popitem(last=False)
    return review
