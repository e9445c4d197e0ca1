import type { Bounds } from "@/lib/base/settings";
import { type Environment, readSetting, wholeNumber } from "./read-setting";

export function readBounds(env: Environment): Partial<Bounds> {
  const read = (name: string, min: number, max: number) =>
    readSetting(name, env[name], wholeNumber(min, max), `a whole number from ${min} to ${max}`);
  return {
    waits: read("HOLDSHORT_MAX_WAITS", 1, 1_000_000),
    pending: read("HOLDSHORT_MAX_PENDING", 1, 1_000_000_000),
    schemaKib: read("HOLDSHORT_MAX_SCHEMA_KIB", 1, 1024),
    schemaMs: read("HOLDSHORT_MAX_SCHEMA_MS", 50, 10_000),
  };
}
