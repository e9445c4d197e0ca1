"""The four kinds of review that are not about one call. Each flow becomes a method of both clients."""

from __future__ import annotations

import hashlib
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Literal
from uuid import uuid4

from . import _reviews as reviews
from ._api import Api
from ._flow import Flow, Sleep
from ._json import plain
from .errors import ChecksumError, UnavailableError
from .types import Clarification, Continuation, Handoff, IncompleteTask, Kind, Receipt, Review, Snapshot, ToolFailure

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._client import Client


def _post(api: Api, kind: Kind, fields: Mapping[str, Any], key: str | None, dry_run: bool) -> Flow[Receipt]:
    payload = {**fields, "kind": kind}
    if dry_run:
        reply = yield from api.send(
            "POST",
            "/reviews",
            payload,
            key=reviews.idempotency_key(key),
            query={"dry_run": "true"},
            expect=("degraded",),
        )
        return Receipt(reply.body["degraded"], reply.body["warnings"], None)
    review = yield from reviews.post(api, payload, reviews.idempotency_key(key))
    return Receipt(review["degraded"], review["warnings"], plain(review))


def incomplete_task(
    self: Client, *, key: str | None = None, dry_run: bool = False, **fields: Unpack[IncompleteTask]
) -> Flow[Receipt]:
    """Hands over a task that the agent could not finish. This halts the task."""
    return _post(self._api, "incomplete_task", fields, key, dry_run)


def tool_failure(
    self: Client, *, key: str | None = None, dry_run: bool = False, **fields: Unpack[ToolFailure]
) -> Flow[Receipt]:
    """Reports a tool that keeps failing. This halts the task."""
    return _post(self._api, "tool_failure", fields, key, dry_run)


def snapshot(
    self: Client, *, key: str | None = None, dry_run: bool = False, **fields: Unpack[Snapshot]
) -> Flow[Receipt]:
    """Stores the agent's state, for itself or for `to_agent`."""
    return _post(self._api, "snapshot", fields, key, dry_run)


def clarification(
    self: Client, *, key: str | None = None, dry_run: bool = False, **fields: Unpack[Clarification]
) -> Flow[Receipt]:
    """Asks a person what was meant."""
    return _post(self._api, "clarification", fields, key, dry_run)


def _verified_payload(api: Api, review: Review) -> Flow[dict[str, Any]]:
    reply = yield from api.send("GET", f"{reviews.path_of(review['id'])}/payload")
    if review["kind"] == "snapshot" and f"sha256:{hashlib.sha256(reply.content).hexdigest()}" != review["checksum"]:
        raise ChecksumError(f"The snapshot in review {review['id']} does not match its checksum. It was not claimed.")
    payload: dict[str, Any] = plain(reply.body)
    return payload


def resume(self: Client, review_id: str, *, wait: float | None = None) -> Flow[Continuation]:
    """Waits for the decision on a handoff and claims it. Raises PendingError if `wait` seconds pass first."""
    api, attempt_id, deadline = self._api, uuid4().hex, reviews.deadline_after(wait)
    while True:
        review = yield from reviews.read(api, review_id)
        if review["kind"] == "checkpoint":
            raise ValueError(f"Review {review_id} is a checkpoint. Use the guarded function's own resume.")
        review = yield from reviews.await_decision(api, review, deadline)
        payload = yield from _verified_payload(api, review)
        reply = yield from reviews.claim(api, review, attempt_id, {"checksum": review["checksum"]})
        if reply.status == 200:
            break
        yield Sleep(0.1)
    body = plain(reply.body)
    if body.get("action") not in ("continue", "abort"):
        raise UnavailableError("The reply to the resume could not be understood.")
    told = {name: body.get(name) for name in ("action", "message", "prompt", "plan", "state", "handed_to", "review")}
    return Continuation(**told, payload=payload, attempt_id=attempt_id)


def report(
    self: Client, continuation: Continuation, status: Literal["succeeded", "failed"], detail: object = None
) -> Flow[None]:
    """Says how the work went after a `continue`. `detail` is the result or the error."""
    if status not in ("succeeded", "failed"):
        raise ValueError('The status must be "succeeded" or "failed".')
    return reviews.report(self._api, continuation.review["id"], continuation.attempt_id, status == "failed", detail)


def report_task(self: Client, task_id: str, status: Literal["succeeded", "failed"]) -> Flow[None]:
    """Says that a task has ended. Holdshort measures how often an agent has to ask against these."""
    yield from self._api.send("POST", "/tasks", {"task_id": task_id, "status": status}, expect=("task_id",))


def inbox(self: Client) -> Flow[list[Handoff]]:
    """The unclaimed handoffs for this agent, oldest first. One that fails its checksum is logged and left out."""
    kinds = "incomplete_task,tool_failure,snapshot,clarification"
    query = {"to": "me", "status": "decided", "kind": kinds, "sort": "oldest"}
    handoffs = []
    while True:
        page = yield from self._api.send("GET", "/reviews", query=query, expect=("items", "next_cursor"))
        for review in page.body["items"]:
            try:
                handoffs.append(Handoff(review["id"], plain(review), (yield from _verified_payload(self._api, review))))
            except ChecksumError as error:
                reviews.log.error("%s", error)
        if not page.body["next_cursor"]:
            return handoffs
        query["cursor"] = page.body["next_cursor"]


def review(self: Client, review_id: str) -> Flow[Review]:
    """Reads a review of any kind, and claims nothing."""
    found: Review = plain((yield from reviews.read(self._api, review_id)))
    return found


def withdraw(self: Client, review_id: str, reason: str | None = None) -> Flow[Review]:
    """Ends a review of any kind that has not been resumed."""
    withdrawn: Review = plain((yield from reviews.withdraw(self._api, review_id, reason)))
    return withdrawn
