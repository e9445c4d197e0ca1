import re
from collections.abc import Awaitable, Callable, Coroutine
from contextlib import suppress
from functools import partial
from typing import Any, overload

from .._json import loads
from ..errors import HoldshortError
from ..types import Continuation
from ._checking import same_json, then

# No data in a prompt holds a `<`.
APPROVED_CALL = re.compile(r"^<approved_call>\n(.*)\n</approved_call>$", re.MULTILINE | re.DOTALL)


class PlanRefusedError(HoldshortError):
    """The model's plan could not be read, or holds another call than the approved one."""

    def __init__(self, message: str, reply: str) -> None:
        super().__init__(message)
        self.reply = reply


def _read(reply: str) -> dict[str, Any]:
    with suppress(ValueError, RecursionError):
        plan: dict[str, Any] = loads(reply[reply.index("{") : reply.rindex("}") + 1])
        if isinstance(plan.get("resume_action"), str):
            return plan
    raise PlanRefusedError("The model's reply is not a plan.", reply)


def _agrees(planned: Any, decided: Continuation) -> bool:
    call = planned if isinstance(planned, dict) else {"name": planned}
    if decided.tool_call is None:
        return not call.get("name")
    # The model read the arguments with their secrets masked.
    masked = [loads(block)["arguments"] for block in APPROVED_CALL.findall(decided.prompt)]
    known = [decided.tool_call["arguments"], *masked]
    same_tool = call.get("name") == decided.tool_call["name"]
    return same_tool and any(same_json(call.get("arguments"), each) for each in known)


def _accept(decided: Continuation, reply: object) -> dict[str, Any]:
    if not isinstance(reply, str):
        raise TypeError(f"The model must return the text of its reply, and returned a {type(reply).__name__}.")
    plan = _read(reply)
    if not _agrees(plan.get("tool_call"), decided):
        raise PlanRefusedError("The model's plan differs from the call that was approved.", reply)
    worded = {name: plan[name] for name in ("resume_action", "acknowledgment") if isinstance(plan.get(name), str)}
    if plan.get("new_escalation_needed") is True:
        worded |= {"new_escalation_needed": True, "escalation_reason": str(plan.get("escalation_reason") or "")}
    return {**decided.plan, **worded}


@overload
def plan_resume(decided: Continuation, model: Callable[[str], str]) -> dict[str, Any]: ...
@overload
def plan_resume(
    decided: Continuation, model: Callable[[str], Awaitable[str]]
) -> Coroutine[Any, Any, dict[str, Any]]: ...
def plan_resume(decided: Continuation, model: Callable[[str], Any]) -> Any:
    """Runs the resume prompt on the agent's own model, which words the next step and cannot change what may run.

    Await it if the model is async.
    """
    return then(model(decided.prompt), partial(_accept, decided))
