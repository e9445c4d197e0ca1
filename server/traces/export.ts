import { setGlobalErrorHandler } from "@opentelemetry/core";
import { OTLPTraceExporter as JsonExporter } from "@opentelemetry/exporter-trace-otlp-http";
import { OTLPTraceExporter as ProtobufExporter } from "@opentelemetry/exporter-trace-otlp-proto";
import { defaultResource, detectResources, envDetector, resourceFromAttributes } from "@opentelemetry/resources";
import { BasicTracerProvider, BatchSpanProcessor } from "@opentelemetry/sdk-trace-base";
import { observations } from "@/lib/base/observations";
import { runtime } from "@/lib/base/runtime";
import { ENDINGS, recordSpan } from "./span";

const EXPORTERS = new Map([
  ["http/protobuf", () => new ProtobufExporter()],
  ["http/json", () => new JsonExporter()],
]);

/** The provider is not made the global one, so Next adds no spans of its own. Returns the stop, which sends what is left. */
export function startExporting(protocol: string): () => Promise<void> {
  const exporter = EXPORTERS.get(protocol)?.();
  if (!exporter) {
    // A cluster may set these for every program, so they must not keep Holdshort from starting.
    runtime().log.warn({ protocol }, "Traces are off. Set OTEL_EXPORTER_OTLP_PROTOCOL to http/protobuf or http/json.");
    return async () => {};
  }
  const warn = (error: unknown) =>
    runtime().log.warn({ cause: String((error as Error).message ?? error) }, "spans were not exported");
  setGlobalErrorHandler(warn);
  const resource = defaultResource()
    .merge(resourceFromAttributes({ "service.name": "holdshort" }))
    .merge(detectResources({ detectors: [envDetector] }));
  const provider = new BasicTracerProvider({ resource, spanProcessors: [new BatchSpanProcessor(exporter)] });
  const tracer = provider.getTracer("holdshort");
  observations().on("transition", ({ action, review }) => {
    if (ENDINGS.has(action)) recordSpan(tracer, review);
  });
  return () => provider.shutdown().catch(warn);
}
