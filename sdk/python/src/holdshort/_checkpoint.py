"""One guarded call, from its proposal to its outcome. The decorator and every adapter go through it."""

import asyncio
import inspect
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any
from uuid import uuid4

from . import _reviews as reviews
from ._api import Api
from ._flow import Flow, Sleep
from ._json import dumps, plain, to_wire
from ._registry import Registry, Tool
from .errors import HoldshortError, NotRunError, Reason, RefusedError, UnavailableError
from .types import Review

INTERRUPTIONS = (KeyboardInterrupt, SystemExit, asyncio.CancelledError)
REGISTRATION_TRIES = 3
LEVELS = ("low", "medium", "high", "critical")
ENDINGS: dict[str, Reason] = {"rejected": "rejected", "expired": "expired", "withdrawn": "withdrawn"}

Preconditions = Callable[[dict[str, Any]], Any]
Fields = Mapping[str, Any] | Callable[[dict[str, Any]], Any]
# Takes the decided arguments and the message for the model, and gives the call to make. Raises if they do not fit.
Prepare = Callable[[dict[str, Any], str], Callable[[], Any]]
# Takes the call's result, and gives whether it failed and what to record.
Judge = Callable[[Any], tuple[bool, object]]


def recall_answer(tool: str, decision: Mapping[str, Any]) -> str:
    said = " ".join(filter(None, (decision.get(part) for part in ("option", "answer", "note", "context"))))
    return f"{tool} did not run. A person gave other instructions: {said}"


def _evaluate(name: str, option: Fields | None, arguments: dict[str, Any]) -> Flow[dict[str, Any]]:
    """A function gets a copy of the arguments, so that it cannot change what is posted or run."""
    value = (yield partial(option, plain(arguments))) if callable(option) else option
    if inspect.iscoroutine(value):
        value.close()
        raise TypeError(f"{name} is async, and this call is not. Give a plain function.")
    return dict(value or {})


class GuardedCall:
    def __init__(
        self,
        api: Api,
        registry: Registry,
        tool: Tool,
        preconditions: Preconditions | None = None,
        fields: Fields | None = None,
        record_result: bool = True,
    ) -> None:
        self._api = api
        self._registry = registry
        self._tool = tool
        self._preconditions = preconditions
        self._fields = fields
        self._record_result = record_result
        # Only ever in memory: a restarted agent that knew it could run the call a second time.
        self._attempt_id = uuid4().hex
        self._posted: tuple[dict[str, Any], str] | None = None
        self._review: Review | None = None

    def _not_run(self, reason: Reason, cause: object) -> NotRunError:
        return NotRunError(reason, f"{self._tool.name} did not run. {cause}", plain(self._review))

    @contextmanager
    def _failing_closed(self) -> Iterator[None]:
        try:
            yield
        except UnavailableError as error:
            raise self._not_run("unavailable", f"{error} This is not an approval.") from error
        except RefusedError as error:
            self._review = error.problem.get("review") or self._review
            if error.code != "already_resumed":
                raise self._not_run("refused", error) from error
            message = f"The decision on this call to {self._tool.name} was already used. Do not repeat the call."
            raise NotRunError("already_resumed", f"{message} {error}", plain(self._review)) from error

    def _observe(self, arguments: dict[str, Any]) -> Flow[dict[str, Any]]:
        versions = yield from _evaluate("preconditions", self._preconditions, arguments)
        return {"preconditions": versions} if versions else {}

    def propose(
        self,
        show: Callable[[], Any],
        defaults: Mapping[str, Any],
        key: str | None,
        overrides: Mapping[str, Any] | None = None,
    ) -> Flow[Review]:
        """`show` gives the arguments as JSON, and raises if the tool could not be run with exactly those.

        The caller's fields replace the `defaults`, and the `overrides` replace both.
        """
        tool = self._tool
        try:
            action = {"tool": tool.name, "arguments": show()}
        except (TypeError, ValueError, RecursionError) as error:
            raise self._not_run("refused", f"Its arguments cannot be reviewed as they are: {error}") from error
        fields = yield from _evaluate("fields", self._fields, action["arguments"])
        described = to_wire({**defaults, **fields, **(overrides or {})}, non_finite=True)
        payload = {**described, "kind": "checkpoint", **(yield from self._observe(action["arguments"]))}
        if tool.version is not None:
            action["tool_version"] = tool.version
        if not self._registry.enabled:
            action["input_schema"] = tool.sendable().input_schema
            if tool.risk:
                payload["risk_level"] = max(tool.risk, payload.get("risk_level", "low"), key=LEVELS.index)
        payload["pending_action"] = action
        with self._failing_closed():
            self._review = yield from self._post(payload, reviews.idempotency_key(key))
        return self._review

    def _post(self, payload: dict[str, Any], key: str) -> Flow[Review]:
        yield from self._registry.register(self._tool)
        self._posted = payload, key
        for _ in range(REGISTRATION_TRIES):
            try:
                return (yield from reviews.post(self._api, payload, key))
            except RefusedError as error:
                if error.code != "unknown_tool" or not self._registry.enabled:
                    raise
            # Another process has replaced the registry.
            yield from self._registry.register(self._tool, again=True)
        return (yield from reviews.post(self._api, payload, key))

    def find(self, review_id: str) -> Flow[Review]:
        with self._failing_closed():
            self._review = review = yield from reviews.read(self._api, review_id)
            # Checked before the claim, which would use up the other tool's approval.
            if not review["tool_call"] or review["tool_call"]["name"] != self._tool.name:
                raise self._not_run("refused", f"Review {review_id} is not about this tool.")
            yield from self._registry.register(self._tool)
        return review

    def replay(self, review: Review, rebuild: Callable[[Any], Any]) -> tuple[Any, str]:
        """Gives the result that a finished review recorded, and the message for the model."""
        name, outcome, decision = self._tool.name, review["outcome"] or {}, review["decision"] or {}
        if decision.get("type") == "answer":
            raise NotRunError("answered", recall_answer(name, decision), plain(review))
        if outcome.get("status") == "succeeded" and outcome.get("error") is None and review["tool_call"]:
            arguments = dumps(review["tool_call"]["arguments"])
            message = f"{name} ran earlier, with {arguments}. This is its result, and it did not run again."
            with suppress(TypeError, ValueError):
                return rebuild(outcome.get("result")), message
        how = f"It {outcome.get('status')}: {dumps(outcome.get('error') or outcome.get('result'))}"
        message = f"This call to {name} was already started once, so it did not run again. {how}"
        raise NotRunError("already_resumed", message, plain(review))

    def wait(self, review: Review, deadline: float) -> Flow[Review]:
        with self._failing_closed():
            self._review = yield from reviews.await_decision(self._api, review, deadline)
        return self._review

    def claim(self, review: Review, deadline: float) -> Flow[tuple[dict[str, Any], str]]:
        """Gives the arguments to run and the message for the model. Nothing else in the package permits a run."""
        while True:
            # Waiting and claiming are two requests, so that the preconditions are read after the decision.
            review = yield from self.wait(review, deadline)
            facts = {"tool_version": self._tool.version}
            if review["status"] == "decided" and review["tool_call"]:
                facts |= yield from self._observe(review["tool_call"]["arguments"])
            with self._failing_closed():
                try:
                    reply = yield from reviews.claim(self._api, review, self._attempt_id, facts)
                    if reply.status == 200:
                        break
                except RefusedError as error:
                    if error.code != "stale":
                        raise

                yield Sleep(0.1)
                review = yield from reviews.read(self._api, review["id"])

        match reply.body:
            case {"review": {"id": found, "status": str(status)}, "message": str(message)} if found == review["id"]:
                self._review = reply.body["review"]
            case _:
                raise self._not_run("unavailable", "The reply to the resume could not be understood.")
        match reply.body:
            case {"action": "run", "tool_call": {"name": self._tool.name, "arguments": dict(arguments)}}:
                return arguments, message
            case {"action": "continue"}:
                yield from self._report(False, "The answer reached the agent. The tool did not run.")
                raise NotRunError("answered", message, plain(self._review))
            case {"action": "abort"}:
                raise NotRunError(ENDINGS.get(status, "refused"), message, plain(self._review))
        raise self._not_run("refused", "The reply to the resume did not release this tool.")

    def run(self, released: tuple[dict[str, Any], str], prepare: Prepare, judge: Judge) -> Flow[Any]:
        try:
            call = prepare(*released)
        except Exception as error:
            refusal = self._not_run("refused", f"It cannot take the arguments that were approved: {error}")
            yield from self._report(True, refusal.message)
            raise refusal from error
        # A call that is interrupted reports nothing, since nobody knows how far it got.
        try:
            result = yield call
        except Exception as error:
            yield from self._report_run(True, f"{type(error).__name__}: {error}")
            raise
        try:
            verdict = judge(result)
        except Exception:
            reviews.log.exception("The result of %s could not be judged, so no outcome is reported.", self._tool.name)
        else:
            yield from self._report_run(*verdict)
        return result

    def _report_run(self, failed: bool, value: object) -> Flow[None]:
        return self._report(failed, value if self._record_result else reviews.WITHHELD)

    def _report(self, failed: bool, value: object) -> Flow[None]:
        if self._review:
            yield from reviews.report_quietly(self._api, self._review["id"], self._attempt_id, failed, value)

    def abandon(self) -> Flow[None]:
        """Withdraws after an interruption. Each request gets one short try, since the agent wants to stop."""
        reason = "The agent was interrupted before the call ran."
        with suppress(HoldshortError):
            if self._review is None and self._posted:
                # The post may have arrived, and only its replay can tell the id.
                self._review = yield from reviews.post(self._api, *self._posted, once=True)
            if self._review is None:
                return
            try:
                yield from reviews.withdraw(self._api, self._review["id"], reason, once=True)
            except RefusedError as error:
                # If the interrupted claim won, this closes it. The server refuses it from any other attempt.
                if error.code == "already_resumed":
                    yield from reviews.report(self._api, self._review["id"], self._attempt_id, True, reason, once=True)
