"""The Python client for Holdshort, where AI agents stop and wait for a person."""

from ._client import AsyncHoldshort, Holdshort
from ._guard_types import Guarded
from ._registry import Tool
from ._webhooks import verify_webhook
from .errors import (
    ChecksumError,
    HoldshortError,
    NotRunError,
    PendingError,
    RefusedError,
    UnavailableError,
    WebhookError,
)
from .types import Attempt, Call, Continuation, Event, Handoff, Preview, Receipt, Review

__all__ = [
    "AsyncHoldshort",
    "Attempt",
    "Call",
    "ChecksumError",
    "Continuation",
    "Event",
    "Guarded",
    "Handoff",
    "Holdshort",
    "HoldshortError",
    "NotRunError",
    "PendingError",
    "Preview",
    "Receipt",
    "RefusedError",
    "Review",
    "Tool",
    "UnavailableError",
    "WebhookError",
    "verify_webhook",
]
