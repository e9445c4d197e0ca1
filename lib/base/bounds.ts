import { runtime } from "./runtime";
import type { Bounds } from "./settings";

const DEFAULTS: Bounds = { waits: 20_000, pending: 250_000, schemaKib: 128, schemaMs: 500 };

export const bound = (name: keyof Bounds): number => runtime().bounds?.[name] ?? DEFAULTS[name];
