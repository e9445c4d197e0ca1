"""What the Pydantic AI and OpenAI Agents adapters share: a call's way from the model to its release."""

import hashlib
import json
import math
from collections.abc import Callable, Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, Generic

from ._call_options import CallOptions, Runtime
from ._checkpoint import INTERRUPTIONS, GuardedCall, Judge, Prepare
from ._client import Client
from ._flow import Flow, drive_async
from ._registry import Tool
from .errors import NotRunError


def digest(*parts: object) -> str:
    return hashlib.sha256(json.dumps(parts, sort_keys=True, default=str).encode()).hexdigest()


def check_names(guarded: Collection[str], **options: object) -> None:
    """A misspelt name would quietly lower a tool's risk, or record its result."""
    for option, value in options.items():
        if isinstance(value, Mapping) and (unknown := value.keys() - {*guarded}):
            raise ValueError(f"{option} names tools that are not guarded: {', '.join(sorted(unknown))}.")


@dataclass(frozen=True)
class Proposal:
    tool: Tool
    # Gives the arguments as JSON, and raises if the tool could not be run with exactly those.
    show: Callable[[], Any]
    fields: Mapping[str, Any]
    # With the tool and its arguments, this is the same in every replay of this call, and for no other call.
    place: tuple[object, ...]

    def key(self) -> str | None:
        with suppress(TypeError, ValueError, RecursionError):
            return digest(self.place, self.tool.name, self.show())
        # The proposal is refused for the same cause.
        return None


@dataclass(frozen=True)
class Released:
    """A call that has been claimed, and has yet to run."""

    call: GuardedCall
    arguments: dict[str, Any]
    message: str

    @property
    def notice(self) -> str | None:
        return self.call.notice(self.message)

    async def run(self, prepare: Prepare, judge: Judge) -> Any:
        return await drive_async(self.call.run((self.arguments, self.message), prepare, judge))


@dataclass(frozen=True)
class Replayed:
    result: Any
    message: str


Verdict = Released | Replayed | NotRunError


class Gate(Generic[Runtime]):
    def __init__(self, client: Client, options: CallOptions[Runtime]) -> None:
        self._client = client
        self._options = options

    async def ask(self, proposal: Proposal, runtime: Runtime, *, wait: bool) -> Verdict:
        """Without `wait`, raises PendingError if nobody has decided."""
        # Declared only now, since a toolset or an MCP server can change its tools during a run.
        self._client._registry.declare(proposal.tool)
        call = self._options.start(self._client, proposal.tool, runtime)
        return await drive_async(_ask(call, proposal, math.inf if wait else 0))


def _ask(call: GuardedCall, proposal: Proposal, deadline: float) -> Flow[Verdict]:
    try:
        review = yield from call.propose(proposal.show, proposal.fields, proposal.key(), claiming=True)
        if review["status"] == "finished":
            return Replayed(*call.replay(review, lambda recorded: recorded))
        return Released(call, *(yield from call.claim(review, deadline)))
    except NotRunError as error:
        return error
    except INTERRUPTIONS:
        yield from call.abandon()
        raise
