"""Posts, reads and resumes reviews without a guard. Each flow becomes a method of both clients."""

from __future__ import annotations

import hashlib
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, Literal

from . import _reviews as reviews
from ._api import Api
from ._checkpoint import Preconditions, observe
from ._flow import Flow
from ._json import plain, to_wire
from ._registry import Tool
from .errors import ChecksumError, UnavailableError
from .types import (
    Checkpoint,
    Clarification,
    Continuation,
    Handoff,
    IncompleteTask,
    Receipt,
    Review,
    Snapshot,
    ToolFailure,
)

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._client import Client


def post_review(self: Client, payload: Mapping[str, Any], key: str | None = None) -> Flow[Review]:
    review: Review = plain((yield from reviews.post(self._api, payload, reviews.key_for(payload, key))))
    return review


def post(self: Client, payload: Mapping[str, Any], *, key: str | None = None, dry_run: bool = False) -> Flow[Receipt]:
    """Posts any payload as it is, and does not wait for the decision."""
    if not dry_run:
        review = yield from post_review(self, payload, key)
        return Receipt(review["degraded"], review["warnings"], review)
    header, query = reviews.key_for(payload, key), {"dry_run": "true"}
    body = (yield from self._api.send("POST", "/reviews", payload, key=header, query=query, expect=("degraded",))).body
    return Receipt(body["degraded"], body["warnings"], None, body.get("replay_of"), body.get("denied_by"))


def checkpoint(
    self: Client,
    tool: Tool,
    arguments: Mapping[str, Any],
    *,
    key: str | None = None,
    preconditions: Mapping[str, str] | None = None,
    **fields: Unpack[Checkpoint],
) -> Flow[Receipt]:
    """Registers the tool and posts a call to it, for a loop that runs its tools itself. Most agents want `guard`."""
    versions = {"preconditions": preconditions} if preconditions else {}
    payload = self._registry.checkpoint(tool, to_wire(arguments), {**fields, **versions})
    self.register(tool)
    yield from self._registry.register(tool)
    review = yield from self._registry.post(tool, payload, reviews.key_for(payload, key))
    return Receipt(review["degraded"], review["warnings"], plain(review))


def incomplete_task(
    self: Client, *, key: str | None = None, dry_run: bool = False, **fields: Unpack[IncompleteTask]
) -> Flow[Receipt]:
    """Hands over a task that the agent could not finish. This halts the task."""
    return post(self, {**fields, "kind": "incomplete_task"}, key=key, dry_run=dry_run)


def tool_failure(
    self: Client, *, key: str | None = None, dry_run: bool = False, **fields: Unpack[ToolFailure]
) -> Flow[Receipt]:
    """Reports a tool that keeps failing. This halts the task."""
    return post(self, {**fields, "kind": "tool_failure"}, key=key, dry_run=dry_run)


def snapshot(
    self: Client, *, key: str | None = None, dry_run: bool = False, **fields: Unpack[Snapshot]
) -> Flow[Receipt]:
    """Stores the agent's state, for itself or for `to_agent`."""
    return post(self, {**fields, "kind": "snapshot"}, key=key, dry_run=dry_run)


def clarification(
    self: Client, *, key: str | None = None, dry_run: bool = False, **fields: Unpack[Clarification]
) -> Flow[Receipt]:
    """Asks a person what was meant."""
    return post(self, {**fields, "kind": "clarification"}, key=key, dry_run=dry_run)


def _verified_payload(api: Api, review: Review) -> Flow[dict[str, Any]]:
    reply = yield from api.send("GET", f"{reviews.path_of(review['id'])}/payload")
    if review["kind"] == "snapshot" and f"sha256:{hashlib.sha256(reply.content).hexdigest()}" != review["checksum"]:
        raise ChecksumError(f"The snapshot in review {review['id']} does not match its checksum. It was not claimed.")
    payload: dict[str, Any] = plain(reply.body)
    return payload


def payload(self: Client, review_id: str) -> Flow[dict[str, Any]]:
    """Reads a review's payload, and claims nothing. A snapshot's checksum is verified."""
    return (yield from _verified_payload(self._api, (yield from reviews.read(self._api, review_id))))


def resume(
    self: Client,
    review_id: str,
    *,
    wait: float | None = None,
    tool: Tool | None = None,
    preconditions: Preconditions | None = None,
) -> Flow[Continuation]:
    """Waits for the decision and claims it. Raises PendingError if `wait` seconds pass first.

    A checkpoint needs its `tool`. `preconditions` takes the decided arguments, and returns their versions now.
    """
    api, claimant, deadline = self._api, reviews.Claimant(), reviews.deadline_after(wait)
    while True:
        review = yield from reviews.read(api, review_id)
        # Checked before the claim, which would use up the approval.
        if review["kind"] == "checkpoint" and tool is None:
            raise ValueError(
                f"Review {review_id} is a checkpoint. Use the guarded function's resume, or give its tool."
            )
        if tool and not (review["tool_call"] and review["tool_call"]["name"] == tool.name):
            raise ValueError(f"Review {review_id} is not a call to {tool.name}.")
        review = yield from reviews.await_decision(api, review, deadline)
        posted = yield from _verified_payload(api, review)
        facts: dict[str, Any] = {"tool_version": tool.version} if tool else {"checksum": review["checksum"]}
        if review["status"] == "decided" and review["tool_call"]:
            facts |= yield from observe(preconditions, review["tool_call"]["arguments"])
        if released := (yield from reviews.claim(api, review, claimant, facts)):
            break
    if released.get("action") not in ("continue", "abort", *(["run"] if tool else [])):
        raise UnavailableError("The reply to the resume could not be understood.")
    return reviews.continuation_of(released, claimant.attempt_id, posted)


def report(
    self: Client,
    continuation: Continuation | tuple[str, str],
    status: Literal["succeeded", "failed"],
    detail: object = None,
) -> Flow[None]:
    """Says how the work went after a `run` or a `continue`. `detail` is the result or the error.

    Another process gives the review's id and the `attempt_id`, as a pair, in place of the continuation.
    """
    if status not in ("succeeded", "failed"):
        raise ValueError('The status must be "succeeded" or "failed".')
    if isinstance(continuation, Continuation):
        if continuation.action == "abort":
            return
        continuation = continuation.review["id"], continuation.attempt_id
    yield from reviews.report(self._api, *continuation, status == "failed", detail)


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
