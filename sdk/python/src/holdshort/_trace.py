import os
import re
import sys

_TRACEPARENT = re.compile(r"[0-9a-f]{2}-[0-9a-f]{32}-[0-9a-f]{16}-[0-9a-f]{2}")


def trace_headers() -> dict[str, str]:
    """Names the span that a review belongs under: the current one, else that of the parent process."""
    # A program that has a span has imported this, so OpenTelemetry need not be a dependency.
    trace = sys.modules.get("opentelemetry.trace")
    span = trace and trace.get_current_span().get_span_context()
    if span and span.is_valid:
        return {"traceparent": f"00-{span.trace_id:032x}-{span.span_id:016x}-{span.trace_flags:02x}"}
    inherited = os.environ.get("TRACEPARENT", "")
    return {"traceparent": inherited} if _TRACEPARENT.fullmatch(inherited) else {}
