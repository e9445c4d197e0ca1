"""A post names the span that its review belongs under."""

import asyncio

import pytest
from conftest import background
from opentelemetry import trace

from holdshort import Holdshort

SPAN = trace.NonRecordingSpan(trace.SpanContext(0xABC, 0xDEF, False, trace.TraceFlags(1)))
OF_SPAN = f"00-{0xABC:032x}-{0xDEF:016x}-01"
INHERITED = f"00-{1:032x}-{2:016x}-00"


@pytest.mark.parametrize("is_async", [False, True])
@pytest.mark.parametrize(
    ("span", "inherited", "sent"),
    [(SPAN, INHERITED, [OF_SPAN]), (trace.INVALID_SPAN, INHERITED, [INHERITED]), (trace.INVALID_SPAN, "not\none", [])],
)
def test_traceparent(stand_in, operator, monkeypatch, is_async, span, inherited, sent):
    monkeypatch.setenv("TRACEPARENT", inherited)
    heard = []
    client = Holdshort(stand_in(lambda _, forward: forward(), heard))

    async def later():
        return "ran"

    def call():
        with trace.use_span(span):
            if is_async:
                return asyncio.run(client.guard(later, name="traced")())
            return client.guard(lambda: "ran", name="traced")()

    result = background(call)
    operator.decide("approve")
    assert result() == "ran"
    assert [headers["traceparent"] for headers in heard if "traceparent" in headers] == sent
