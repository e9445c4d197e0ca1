import { type Environment, readSetting, wholeNumber } from "@/lib/base/input/read-setting";
import { runtime } from "./runtime";

/** What one caller may hold or use, so that it cannot starve the others. */
export interface Bounds {
  /** Open waits of one credential, on each replica. */
  waits: number;
  /** Pending reviews of one agent. */
  pending: number;
  schemaKib: number;
  /** For compiling one schema, and again for checking one call against it. */
  schemaMs: number;
}

const DEFAULTS: Bounds = { waits: 20_000, pending: 250_000, schemaKib: 128, schemaMs: 500 };

export const bound = (name: keyof Bounds): number => runtime().bounds?.[name] ?? DEFAULTS[name];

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
