"""Standard Webhooks, as Holdshort signs them."""

import base64
import hmac
import os
import time
from collections.abc import Mapping

from ._json import loads, plain
from .errors import WebhookError
from .types import Event

TOLERANCE_SECONDS = 300


def _key_of(secret: str | None) -> bytes:
    encoded = (secret or os.environ.get("HOLDSHORT_WEBHOOK_SECRET", "")).strip().removeprefix("whsec_")
    try:
        key = base64.b64decode(encoded, validate=True)
    except ValueError:
        key = b""
    if not key:
        raise ValueError("Set HOLDSHORT_WEBHOOK_SECRET to the channel's whsec_ secret, or pass secret.")
    return key


def verify_webhook(body: bytes | str, headers: Mapping[str, str], secret: str | None = None) -> Event:
    """Returns the event, or raises WebhookError. `body` must be exactly as it was received."""
    key = _key_of(secret)
    content = body.encode() if isinstance(body, str) else body
    lowered = {name.lower(): value for name, value in headers.items()}
    event_id, timestamp, signatures = (lowered.get(f"webhook-{name}", "") for name in ("id", "timestamp", "signature"))
    if not (event_id and signatures and timestamp.isdecimal() and (event_id + timestamp + signatures).isascii()):
        raise WebhookError("webhook-id, webhook-timestamp or webhook-signature is missing or malformed.")
    if abs(time.time() - float(timestamp)) > TOLERANCE_SECONDS:
        raise WebhookError("The webhook's timestamp is more than five minutes from now.")
    digest = hmac.digest(key, f"{event_id}.{timestamp}.".encode() + content, "sha256")
    expected = f"v1,{base64.b64encode(digest).decode()}"
    if not any(hmac.compare_digest(expected, signature) for signature in signatures.split()):
        raise WebhookError("The webhook's signature does not match.")
    event: Event = plain(loads(content))
    return event
