from collections.abc import Awaitable, Callable, Coroutine, Mapping
from types import EllipsisType
from typing import Any, overload

from .._json import dumps, loads, plain
from ._checking import same_json, then

# A pending action's id or target, a tool call with `name` and `arguments`, or None for doing nothing.
NextAction = str | Mapping[str, Any] | None
Expected = NextAction | EllipsisType


def _name_of(action: NextAction) -> object:
    if action is None or isinstance(action, str):
        return action
    if isinstance(action, Mapping) and isinstance(action.get("name"), str):
        return action["name"]
    raise TypeError(f"A next action is an id, a target, a call with a name, or None. This is not: {action!r}")


def _matches(taken: NextAction, wanted: NextAction, pending: list[Any]) -> bool:
    names = {_name_of(taken), _name_of(wanted)}
    if None in names:
        return names == {None}
    if len(names) > 1 and not any(names == {_id_of(action), action.get("target")} for action in pending):
        return False
    if not (isinstance(wanted, Mapping) and "arguments" in wanted):
        return True
    return isinstance(taken, Mapping) and same_json(taken.get("arguments"), wanted["arguments"])


def _id_of(action: Mapping[str, Any]) -> str:
    return str(action.get("action_id", action.get("id")))


def _pending_in(snapshot: Mapping[str, Any]) -> list[Any]:
    pending = snapshot.get("pending_actions", snapshot.get("pending_tool_calls"))
    if isinstance(pending, list) and all(
        isinstance(each, dict) and {"action_id", "id"} & each.keys() for each in pending
    ):
        return pending
    raise TypeError("The snapshot needs a list of pending_actions, each with an action_id.")


def _words(action: NextAction) -> str:
    return "no action" if action is None else dumps(action, non_finite=True)


@overload
def check_receiver(
    snapshot: Mapping[str, Any], receiver: Callable[[dict[str, Any]], NextAction], expected: Expected = ...
) -> None: ...
@overload
def check_receiver(
    snapshot: Mapping[str, Any], receiver: Callable[[dict[str, Any]], Awaitable[NextAction]], expected: Expected = ...
) -> Coroutine[Any, Any, None]: ...
def check_receiver(snapshot: Mapping[str, Any], receiver: Callable[[Any], Any], expected: Expected = ...) -> Any:
    """For your tests. Gives a snapshot to its receiver, and raises AssertionError unless it takes the right action.

    That is `expected`, or else any pending action that depends on no other. Await it if the receiver is async.
    """
    text = dumps(snapshot, non_finite=True)
    pending = _pending_in(loads(text))
    ready: list[NextAction] = [_id_of(action) for action in pending if not action.get("depends_on")]
    allowed = (ready or [None]) if expected is ... else [expected]

    def check(taken: NextAction) -> None:
        if not any(_matches(taken, wanted, pending) for wanted in allowed):
            wanted = " or ".join(map(_words, allowed))
            raise AssertionError(f"The receiver took {_words(taken)}, and should have taken {wanted}.")

    return then(receiver(plain(loads(text))), check)
