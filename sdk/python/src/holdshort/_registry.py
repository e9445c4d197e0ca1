"""Adds a client's tools to the agent's registry, and keeps the tools that others put there."""

from dataclasses import dataclass, replace
from typing import Any

from ._api import Api
from ._flow import Flow
from ._json import dumps
from ._reviews import log
from .errors import RefusedError
from .types import Level


@dataclass(frozen=True)
class Tool:
    name: str
    description: str | None
    input_schema: dict[str, Any]
    version: str | None = None
    risk: Level | None = None

    def sendable(self) -> "Tool":
        """A schema that JSON cannot hold becomes one that Holdshort cannot read, so that calls are unchecked."""
        try:
            dumps(self.input_schema, non_finite=True)
        except (TypeError, ValueError, RecursionError) as error:
            log.warning("The schema of %s cannot be sent, so its calls are unchecked: %s", self.name, error)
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

    def _send(self, *tools: Tool) -> Flow[None]:
        yield from self._api.send("POST", "/tools", {"tools": [tool.sendable() for tool in tools]}, expect=("tools",))
