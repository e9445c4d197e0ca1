"""The steps that every kind of review shares: post, wait, claim, report, withdraw."""

import hashlib
import logging
import math
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, cast
from urllib.parse import quote
from uuid import uuid4

from ._api import Api
from ._flow import Flow, Sleep
from ._json import dumps, plain, to_wire
from .errors import HoldshortError, PendingError, RefusedError
from .types import Continuation, Review

log = logging.getLogger("holdshort")

# Under the idle limit of most proxies.
POLL_SECONDS = 25
MAX_RESULT_LENGTH = 1_000_000
NOT_RECORDED = "The result was not recorded."
# Reported in place of a result or an error that must stay out of Holdshort.
WITHHELD = object()
REVIEW_FIELDS = ("id", "kind", "status", "resume_token")


def path_of(review_id: str) -> str:
    return f"/reviews/{quote(review_id, safe='')}"


def idempotency_key(key: str | None) -> str:
    """Hashed, since a header cannot hold every string."""
    return hashlib.sha256(dumps(key).encode()).hexdigest() if key else uuid4().hex


def key_for(payload: Mapping[str, Any], key: str | None) -> str | None:
    """None if the payload names its own key, which the header would override."""
    has_own = payload.get("dedupe_key") or (payload.get("checkpoint_id") and payload.get("session_id"))
    return None if has_own and not key else idempotency_key(key)


def step_of(payload: Mapping[str, Any], key: str | None) -> str | None:
    """What the posts of one call have in common, if they share a review for good."""
    own = payload.get("checkpoint_id"), payload.get("session_id")
    return idempotency_key(dumps([key or own, payload["pending_action"]])) if key or all(own) else None


def deadline_after(wait: float | None) -> float:
    return math.inf if wait is None else time.monotonic() + wait


@dataclass
class Claimant:
    """One attempt to claim a decision. Its id is never stored, or a restarted agent could be given the run again."""

    # Leaves the plan, the prompt and an unchanged payload out of the replies.
    minimal: bool = False
    attempt_id: str = field(default_factory=lambda: uuid4().hex)


def post(
    api: Api, payload: Mapping[str, Any], key: str | None, *, once: bool = False, claimant: Claimant | None = None
) -> Flow[Review]:
    """For a `claimant`, the review has a `continuation` if the policy has allowed its call at once."""
    query = {"attempt_id": claimant.attempt_id} if claimant else None
    minimal = bool(claimant and claimant.minimal)
    reply = yield from api.send(
        "POST", "/reviews", payload, key=key, expect=REVIEW_FIELDS, once=once, query=query, minimal=minimal
    )
    return cast(Review, reply.body)


def read(api: Api, review_id: str, wait: int = 0) -> Flow[Review]:
    reply = yield from api.send("GET", path_of(review_id), wait=wait, expect=REVIEW_FIELDS)
    return cast(Review, reply.body)


def await_decision(api: Api, review: Review, deadline: float) -> Flow[Review]:
    while review["status"] == "pending":
        asked = time.monotonic()
        if asked >= deadline:
            raise PendingError(review)
        review = yield from read(api, review["id"], math.ceil(min(POLL_SECONDS, deadline - asked)))
        # A server that is stopping answers at once.
        if review["status"] == "pending" and time.monotonic() - asked < 0.5:
            yield Sleep(0.5)
    return review


def claim(api: Api, review: Review, claimant: Claimant, facts: Mapping[str, Any]) -> Flow[dict[str, Any] | None]:
    """None if the review is pending again, as it is after a stale approval."""
    body = {"resume_token": review["resume_token"], "attempt_id": claimant.attempt_id, **facts}
    path = f"{path_of(review['id'])}/resume"
    try:
        reply = yield from api.send("POST", path, body, expect=("review",), minimal=claimant.minimal)
        if reply.status == 200:
            return reply.body
    except RefusedError as error:
        if error.code != "stale":
            raise
    yield Sleep(0.1)
    return None


def continuation_of(released: dict[str, Any], attempt_id: str, payload: dict[str, Any] | None = None) -> Continuation:
    body = plain(released)
    names = ("action", "message", "prompt", "plan", "state", "handed_to", "review", "tool_call")
    payload = body["review"].get("payload") if payload is None else payload
    return Continuation(**{name: body.get(name) for name in names}, payload=payload or {}, attempt_id=attempt_id)


def _recordable(name: str, value: object) -> dict[str, Any]:
    """If a result is not recorded whole, `error` says so, and no replay passes it off as the real one."""
    if value is WITHHELD:
        return {"error": NOT_RECORDED}
    described = []

    def describe(part: object) -> str:
        described.append(part)
        return repr(part)

    try:
        wire = to_wire(value, describe)
        length = len(dumps(wire))
    except Exception:
        return {"error": f"A value of type {type(value).__name__} that JSON cannot hold."}
    if length > MAX_RESULT_LENGTH:
        return {"error": f"A value of {length} characters, too long to record."}
    return {**({"error": "JSON cannot hold all of the result."} if described else {}), name: wire}


def report(api: Api, review_id: str, attempt_id: str, failed: bool, value: object, *, once: bool = False) -> Flow[None]:
    status, name = ("failed", "error") if failed else ("succeeded", "result")
    body = {"attempt_id": attempt_id, "status": status, **_recordable(name, value)}
    yield from api.send("POST", f"{path_of(review_id)}/outcome", body, expect=("id",), once=once, minimal=True)


def report_quietly(api: Api, review_id: str, attempt_id: str, failed: bool, value: object) -> Flow[None]:
    """A report that fails must not look like a call that failed, or the caller would make the call again."""
    try:
        yield from report(api, review_id, attempt_id, failed, value)
    except HoldshortError as error:
        log.warning("The outcome of review %s was not recorded: %s", review_id, error)


def withdraw(api: Api, review_id: str, reason: str | None, *, once: bool = False) -> Flow[Review]:
    reply = yield from api.send("POST", f"{path_of(review_id)}/withdraw", {"reason": reason}, expect=("id",), once=once)
    return cast(Review, reply.body)
