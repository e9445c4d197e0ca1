"""Adds a client's tools to the agent's registry, and keeps the tools that others put there."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from . import _reviews as reviews
from ._api import Api
from ._flow import Flow
from ._json import dumps
from .errors import RefusedError
from .types import Level, Review

REGISTRATION_TRIES = 3
LEVELS = ("low", "medium", "high", "critical")


@dataclass(frozen=True)
class Tool:
    """A tool as the agent's registry describes it."""

    name: str
    description: str | None = None
    input_schema: dict[str, Any] = field(default_factory=lambda: {"type": "object"})
    version: str | None = None
    risk: Level | None = None

    def sendable(self) -> "Tool":
        """A schema that JSON cannot hold becomes one that Holdshort cannot read, so that calls are unchecked."""
        try:
            dumps(self.input_schema, non_finite=True)
        except (TypeError, ValueError, RecursionError) as error:
            reviews.log.warning("The schema of %s cannot be sent, so its calls are unchecked: %s", self.name, error)
            return replace(self, input_schema={"type": "not JSON"})
        return self


class Registry:
    def __init__(self, api: Api, enabled: bool) -> None:
        self.enabled = enabled
        self._api = api
        self._declared: dict[str, Tool] = {}
        self._registered: dict[str, Tool] = {}

    def declare(self, tool: Tool) -> None:
        self._declared[tool.name] = tool

    def register(self, needed: Tool, *, again: bool = False) -> Flow[None]:
        declared = dict(self._declared)
        if not self.enabled or (declared == self._registered and not again):
            return
        try:
            yield from self._send(*declared.values())
        except RefusedError:
            # A tool that Holdshort refuses must stop only its own calls.
            yield from self._send(needed)
        else:
            self._registered = declared

    def checkpoint(self, tool: Tool, arguments: object, fields: Mapping[str, Any]) -> dict[str, Any]:
        """The payload for a call. With the registry left alone, it carries the tool's schema and risk."""
        action = {"tool": tool.name, "arguments": arguments}
        payload = {**fields, "kind": "checkpoint", "pending_action": action}
        if tool.version is not None:
            action["tool_version"] = tool.version
        if not self.enabled:
            action["input_schema"] = tool.sendable().input_schema
            if tool.risk:
                payload["risk_level"] = max(tool.risk, payload.get("risk_level", "low"), key=LEVELS.index)
        return payload

    def post(
        self, tool: Tool, payload: Mapping[str, Any], key: str | None, claimant: reviews.Claimant | None = None
    ) -> Flow[Review]:
        """Posts a call to a tool that this client has registered."""
        for _ in range(REGISTRATION_TRIES):
            try:
                return (yield from reviews.post(self._api, payload, key, claimant=claimant))
            except RefusedError as error:
                if error.code != "unknown_tool" or not self.enabled:
                    raise
            # Another process has replaced the registry.
            yield from self.register(tool, again=True)
        return (yield from reviews.post(self._api, payload, key, claimant=claimant))

    def _send(self, *tools: Tool) -> Flow[None]:
        yield from self._api.send("POST", "/tools", {"tools": [tool.sendable() for tool in tools]}, expect=("tools",))
