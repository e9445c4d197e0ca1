"""One guarded call, from its proposal to its outcome. The decorator and every adapter go through it."""

import asyncio
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any, cast

from . import _reviews as reviews
from . import _verdict as verdict
from ._api import Api
from ._flow import Flow, ask
from ._json import plain, to_wire
from ._preview import MakePreview, post_with_preview
from ._registry import Registry, Tool
from .errors import HoldshortError, NotRunError, Reason, RefusedError, UnavailableError
from .types import Continuation, Review

INTERRUPTIONS = (KeyboardInterrupt, SystemExit, asyncio.CancelledError)
ENDINGS: dict[str, Reason] = {"rejected": "rejected", "expired": "expired", "withdrawn": "withdrawn"}

Preconditions = Callable[[dict[str, Any]], Any]
Fields = Mapping[str, Any] | Callable[[dict[str, Any]], Any]
# Takes the decided arguments and the message for the model, and gives the call to make. Raises if they do not fit.
Prepare = Callable[[dict[str, Any], str], Callable[[], Any]]
# Takes the call's result, and gives whether it failed and what to record.
Judge = Callable[[Any], tuple[bool, object]]


def _evaluate(name: str, option: Fields | None, arguments: dict[str, Any]) -> Flow[dict[str, Any]]:
    """A function gets a copy of the arguments, so that it cannot change what is posted or run."""
    value = (yield from ask(name, partial(option, plain(arguments)))) if callable(option) else option
    return dict(value or {})


def observe(preconditions: Preconditions | None, arguments: dict[str, Any]) -> Flow[dict[str, Any]]:
    versions = yield from _evaluate("preconditions", preconditions, arguments)
    return {"preconditions": versions} if versions else {}


class GuardedCall:
    def __init__(
        self,
        api: Api,
        registry: Registry,
        tool: Tool,
        preconditions: Preconditions | None = None,
        fields: Fields | None = None,
        record_result: bool = True,
        preview: MakePreview | None = None,
    ) -> None:
        self._api = api
        self._registry = registry
        self._tool = tool
        self._preconditions = preconditions
        self._fields = fields
        self._preview = preview
        self._record_result = record_result
        # Only ever in memory: a restarted agent that knew it could run the call a second time.
        self.claimant = reviews.Claimant(minimal=True)
        self._posted: tuple[dict[str, Any], str | None] | None = None
        self.started = False
        self.review: Review | None = None
        self.continuation: Continuation | None = None
        self._released: dict[str, Any] | None = None

    def _not_run(self, reason: Reason, cause: object) -> NotRunError:
        return NotRunError(reason, f"{self._tool.name} did not run. {cause}", plain(self.review))

    @contextmanager
    def _failing_closed(self) -> Iterator[None]:
        try:
            yield
        except UnavailableError as error:
            raise self._not_run("unavailable", f"{error} This is not an approval.") from error
        except RefusedError as error:
            self.review = error.problem.get("review") or self.review
            if error.code != "already_resumed":
                refusal = self._not_run("refused", error)
                refusal.code, refusal.issues = error.code, error.problem.get("errors", [])
                raise refusal from error
            message = f"The decision on this call to {self._tool.name} was already used. Do not repeat the call."
            raise NotRunError("already_resumed", f"{message} {error}", plain(self.review)) from error

    def propose(
        self,
        show: Callable[[], Any],
        defaults: Mapping[str, Any],
        key: str | None,
        overrides: Mapping[str, Any] | None = None,
        *,
        claiming: bool = False,
    ) -> Flow[Review]:
        """`show` gives the arguments as JSON, and raises if the tool could not be run with exactly those.

        The caller's fields replace the `defaults`, and the `overrides` replace both. With `claiming`, a call that the
        policy allows is claimed by the post itself, so `claim` must follow at once.
        """
        tool = self._tool
        try:
            arguments = show()
        except (TypeError, ValueError, RecursionError) as error:
            raise self._not_run("refused", f"Its arguments cannot be reviewed as they are: {error}") from error
        fields = yield from _evaluate("fields", self._fields, arguments)
        described = to_wire({**defaults, **fields, **(overrides or {})}, non_finite=True)
        payload = {**described, **(yield from observe(self._preconditions, arguments))}
        payload = self._registry.checkpoint(tool, arguments, payload)
        header = reviews.key_for(payload, key)

        def post(more: dict[str, Any]) -> Flow[Review]:
            return self._post({**payload, **more}, header, claiming)

        with self._failing_closed():
            if self._preview is None or "preview" in payload:
                self.review = yield from post({})
            else:
                step = reviews.step_of(payload, key)
                self.review = yield from post_with_preview(self._api, self._preview, arguments, step, post)
        self._released = cast(dict[str, Any], self.review).pop("continuation", None)
        return self.review

    def _post(self, payload: dict[str, Any], key: str | None, claiming: bool) -> Flow[Review]:
        yield from self._registry.register(self._tool)
        self._posted = payload, key
        return (yield from self._registry.post(self._tool, payload, key, self.claimant if claiming else None))

    def find(self, review_id: str) -> Flow[Review]:
        with self._failing_closed():
            self.review = review = yield from reviews.read(self._api, review_id)
            # Checked before the claim, which would use up the other tool's approval.
            if not review["tool_call"] or review["tool_call"]["name"] != self._tool.name:
                raise self._not_run("refused", f"Review {review_id} is not about this tool.")
            yield from self._registry.register(self._tool)
        return review

    def replay(self, review: Review, rebuild: Callable[[Any], Any]) -> tuple[Any, str]:
        """Gives the result that a finished review recorded, and the message for the model."""
        return verdict.replay(self._tool.name, review, rebuild)

    @property
    def edited(self) -> bool:
        return bool(self.review and verdict.is_edited(self.review))

    def notice(self, message: str) -> str | None:
        """The message of the release, or None after a plain approval, when the result should go back untouched."""
        return message if self.review and (self.edited or verdict.remarks(self.review)) else None

    def wait(self, review: Review, deadline: float) -> Flow[Review]:
        with self._failing_closed():
            self.review = yield from reviews.await_decision(self._api, review, deadline)
        return self.review

    def claim(self, review: Review, deadline: float) -> Flow[tuple[dict[str, Any], str]]:
        """Gives the arguments to run and the message for the model. Nothing else permits a guarded run."""
        released = self._released and {**self._released, "review": review}
        while not released:
            # Waiting and claiming are two requests, so that the preconditions are read after the decision.
            review = yield from self.wait(review, deadline)
            facts = {"tool_version": self._tool.version}
            if review["status"] == "decided" and review["tool_call"]:
                facts |= yield from observe(self._preconditions, review["tool_call"]["arguments"])
            with self._failing_closed():
                released = yield from reviews.claim(self._api, review, self.claimant, facts)
                if not released:
                    review = yield from reviews.read(self._api, review["id"])

        match released:
            case {"review": {"id": found, "status": str(status)}, "message": str(message)} if found == review["id"]:
                self.review = released["review"]
                self.continuation = reviews.continuation_of(released, self.claimant.attempt_id)
            case _:
                raise self._not_run("unavailable", "The reply to the resume could not be understood.")
        match released:
            case {"action": "run", "tool_call": {"name": self._tool.name, "arguments": dict(arguments)}}:
                return arguments, message
            case {"action": "continue"}:
                yield from self._report(False, "The answer reached the agent. The tool did not run.")
                raise NotRunError("answered", message, plain(self.review))
            case {"action": "abort"}:
                raise NotRunError(ENDINGS.get(status, "refused"), message, plain(self.review))
        raise self._not_run("refused", "The reply to the resume did not release this tool.")

    def run(self, released: tuple[dict[str, Any], str], prepare: Prepare, judge: Judge) -> Flow[Any]:
        try:
            call = prepare(*released)
        except Exception as error:
            refusal = self._not_run("refused", f"It cannot take the arguments that were approved: {error}")
            yield from self._report(True, refusal.message)
            told = "\n\n".join(filter(None, (self.notice(released[1]), refusal.message)))
            raise NotRunError("refused", told, refusal.review) from error
        self.started = True
        # A call that is interrupted reports nothing, since nobody knows how far it got.
        try:
            result = yield call
        except Exception as error:
            yield from self._report_run(True, f"{type(error).__name__}: {error}")
            raise
        try:
            judged = judge(result)
        except Exception:
            reviews.log.exception("The result of %s could not be judged, so no outcome is reported.", self._tool.name)
        else:
            yield from self._report_run(*judged)
        return result

    def _report_run(self, failed: bool, value: object) -> Flow[None]:
        return self._report(failed, value if self._record_result else reviews.WITHHELD)

    def _report(self, failed: bool, value: object) -> Flow[None]:
        if self.review:
            yield from reviews.report_quietly(self._api, self.review["id"], self.claimant.attempt_id, failed, value)

    def abandon(self) -> Flow[None]:
        """Withdraws after an interruption. Each request gets one short try, since the agent wants to stop."""
        reason = "The agent was interrupted before the call ran."
        with suppress(HoldshortError):
            if self.review is None and self._posted:
                # The post may have arrived, and only its replay can tell the id.
                self.review = yield from reviews.post(self._api, *self._posted, once=True)
            if self.review is None:
                return
            try:
                yield from reviews.withdraw(self._api, self.review["id"], reason, once=True)
            except RefusedError as error:
                # If the interrupted claim won, this closes it. The server refuses it from any other attempt.
                if error.code == "already_resumed":
                    yield from reviews.report(
                        self._api, self.review["id"], self.claimant.attempt_id, True, reason, once=True
                    )
