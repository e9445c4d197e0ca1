"""One request, tried again until it gets a reply that is Holdshort's."""

import os
import random
import time
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import httpx

from ._flow import Flow, Sleep
from ._json import dumps, loads
from ._trace import trace_headers
from .errors import RefusedError, UnavailableError

REPLY_SECONDS = 30.0
LAST_TRY_SECONDS = 3.0


@dataclass(frozen=True)
class Reply:
    status: int
    body: dict[str, Any]
    content: bytes


def _setting(given: str | None, argument: str, variable: str) -> str:
    value = (given or os.environ.get(variable, "")).strip()
    if not value:
        raise ValueError(f"Set {variable}, or pass {argument}.")
    return value


def _read(response: httpx.Response, expected: tuple[str, ...]) -> Reply | None:
    status = response.status_code
    try:
        body = loads(response.content)
    except (ValueError, ArithmeticError, RecursionError):
        return None
    if not isinstance(body, dict):
        return None
    if 400 <= status < 500 and status != 429 and isinstance(body.get("code"), str):
        raise RefusedError(status, body)
    understood = response.is_success and all(name in body for name in expected)
    return Reply(status, body, response.content) if understood else None


def _fault(response: httpx.Response) -> str:
    """Names the limit behind a 429, which only its code tells."""
    try:
        return f"status {response.status_code}, {response.json()['code']}"
    except (ValueError, LookupError, TypeError, RecursionError):
        return f"unexpected reply with status {response.status_code}"


class Api:
    def __init__(self, url: str | None, api_key: str | None, retry_for: float) -> None:
        self.url = _setting(url, "url", "HOLDSHORT_URL").rstrip("/")
        if not self.url.lower().startswith(("http://", "https://")):
            raise ValueError("Holdshort's URL must start with http:// or https://.")
        self._key = _setting(api_key, "api_key", "HOLDSHORT_API_KEY")
        if not (self._key.isascii() and self._key.isprintable()):
            raise ValueError("The API key holds characters that no key has.")
        self._retry_for = retry_for

    def send(
        self,
        method: str,
        path: str,
        body: object = None,
        *,
        expect: tuple[str, ...] = (),
        query: Mapping[str, str | int] | None = None,
        key: str | None = None,
        wait: int = 0,
        once: bool = False,
        minimal: bool = False,
    ) -> Flow[Reply]:
        """Every request of the API is safe to repeat. `expect` names the fields that a true reply has."""
        headers = {"authorization": f"Bearer {self._key}", "content-type": "application/json"}
        headers |= {"idempotency-key": key} if key else {}
        headers |= {"prefer": "return=minimal"} if minimal else {}
        headers |= trace_headers() if (method, path) == ("POST", "/reviews") else {}
        patience = LAST_TRY_SECONDS if once else min(REPLY_SECONDS, max(self._retry_for, LAST_TRY_SECONDS))
        request = httpx.Request(
            method,
            f"{self.url}/api/v1{path}",
            params={**(query or {}), **({"wait": wait} if wait else {})},
            headers=headers,
            # The server takes NaN and infinity wherever they only describe.
            content=None if body is None else dumps(body, non_finite=True).encode(),
            extensions={"timeout": httpx.Timeout(patience, read=patience + wait).as_dict()},
        )
        give_up = None
        pause = 0.1
        while True:
            asked = 0.0
            try:
                response: httpx.Response = yield request
            except httpx.HTTPError as error:
                fault = f"{type(error).__name__}: {error}"
            else:
                if reply := _read(response, expect):
                    return reply
                fault = _fault(response)
                after = response.headers.get("retry-after", "")
                asked = float(after) if after.isdecimal() else 0.0
            give_up = give_up or time.monotonic() + self._retry_for
            left = give_up - time.monotonic()
            if once or left <= 0:
                raise UnavailableError(f"Holdshort could not be reached ({fault}).")
            yield Sleep(min(left, max(asked, pause * random.uniform(0.5, 1))))
            pause = min(pause * 2, 5)
