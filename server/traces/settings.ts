import type { Environment } from "@/lib/base/input/read-setting";

/** The OTLP protocol that the standard settings ask for, or null while traces are off. The SDK reads the rest itself. */
export function protocolOf(env: Environment): string | null {
  const read = (name: string) => env[`OTEL_${name}`]?.trim().toLowerCase() || undefined;
  const exporters = read("TRACES_EXPORTER")?.split(/ *, */);
  const isWanted = exporters
    ? exporters.includes("otlp")
    : (read("EXPORTER_OTLP_TRACES_ENDPOINT") ?? read("EXPORTER_OTLP_ENDPOINT")) !== undefined;
  if (!isWanted || read("SDK_DISABLED") === "true") return null;
  return read("EXPORTER_OTLP_TRACES_PROTOCOL") ?? read("EXPORTER_OTLP_PROTOCOL") ?? "http/protobuf";
}
