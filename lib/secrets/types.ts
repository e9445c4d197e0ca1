import type { Json } from "@/lib/json/value";

export const MASK = "••••••••";

export interface Findings {
  /** Pointers to the values that were masked in whole or in part. A very long list is cut; the masking never is. */
  paths: string[];
  /** The hidden values that are long enough to look for elsewhere. Never store or show them. */
  secrets: string[];
}

export interface MaskOptions {
  /** JSON Schemas of the value. */
  schemas?: Json[];
  /** Secrets found elsewhere. Not for an agent's arguments: it could hide any value by also calling it a password. */
  known?: string[];
}
