"""Adds a client's tools to the agent's registry, and keeps the tools that others put there."""

from dataclasses import dataclass
from typing import Any

from ._api import Api
from ._flow import Flow
from .types import Level


@dataclass(frozen=True)
class Tool:
    name: str
    description: str | None
    input_schema: dict[str, Any]
    version: str | None = None
    risk: Level | None = None


class Registry:
    def __init__(self, api: Api, enabled: bool) -> None:
        self.enabled = enabled
        self._api = api
        self._declared: dict[str, Tool] = {}
        self._registered: dict[str, Tool] = {}

    def declare(self, tool: Tool) -> None:
        self._declared[tool.name] = tool

    def register(self, *, again: bool = False) -> Flow[None]:
        declared = dict(self._declared)
        if not self.enabled or (declared == self._registered and not again):
            return
        yield from self._api.send("POST", "/tools", {"tools": list(declared.values())}, expect=("tools",))
        self._registered = declared
