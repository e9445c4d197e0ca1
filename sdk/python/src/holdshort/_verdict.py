"""What a decided review means for its call, in words for the agent's model."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from ._json import dumps, plain
from .errors import NotRunError
from .types import Review


def is_edited(review: Review) -> bool:
    """Whether what would run differs from what the agent proposed."""
    proposed = (review.get("payload") or {}).get("pending_action")
    decided = review["tool_call"]
    return bool(proposed and decided and dumps(proposed.get("arguments")) != dumps(decided["arguments"]))


def remarks(review: Review) -> list[str]:
    """What a person wrote beside the decision."""
    decision = review["decision"] or {}
    by_person = decision.get("by", {}).get("type") == "user"
    return [decision[part] for part in ("note", "context") if by_person and decision.get(part)]


def replay(tool: str, review: Review, rebuild: Callable[[Any], Any]) -> tuple[Any, str]:
    outcome, decision = review["outcome"] or {}, review["decision"] or {}
    if decision.get("type") == "answer":
        said = " ".join(filter(None, (decision.get(part) for part in ("option", "answer", "note", "context"))))
        raise NotRunError("answered", f"{tool} did not run. A person gave other instructions: {said}", plain(review))
    arguments = dumps(review["tool_call"]["arguments"]) if review["tool_call"] else "{}"
    if edited := is_edited(review):
        arguments = f"arguments that a person edited: {arguments}"
    if outcome.get("status") == "succeeded" and outcome.get("error") is None:
        message = f"{tool} ran earlier, with {arguments}. This is its result, and it did not run again."
        with suppress(TypeError, ValueError):
            return rebuild(outcome.get("result")), "\n".join([message, *remarks(review)])
    started = f"This call to {tool} was already started once" + (f", with {arguments}" if edited else "")
    how = f"It {outcome.get('status')}: {dumps(outcome.get('error') or outcome.get('result'))}"
    raise NotRunError("already_resumed", f"{started}, so it did not run again. {how}", plain(review))
