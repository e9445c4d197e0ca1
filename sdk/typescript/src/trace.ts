import { isSpanContextValid, trace } from "@opentelemetry/api";

const TRACEPARENT = /^[0-9a-f]{2}-[0-9a-f]{32}-[0-9a-f]{16}-[0-9a-f]{2}$/;

function ofActiveSpan(): string | undefined {
  const span = trace.getActiveSpan()?.spanContext();
  if (!span || !isSpanContextValid(span)) return undefined;
  return `00-${span.traceId}-${span.spanId}-${span.traceFlags.toString(16).padStart(2, "0")}`;
}

/** The span that a review belongs under: the given one, else the active one, else that of the parent process. */
export const traceparentFor = (given: unknown): string | undefined =>
  [given, ofActiveSpan(), process.env.TRACEPARENT].find(
    (each): each is string => typeof each === "string" && TRACEPARENT.test(each),
  );
