import type { Level } from "@/db/types";

export interface NamedChanges {
  added: string[];
  removed: string[];
  changed: string[];
  reordered: boolean;
}

export interface Rename {
  from: string;
  to: string;
}

export type PolicyEvent =
  | {
      action: "policy.applied";
      /** `digest` is of the policy's text, which is kept under `version`. */
      data: { version: number; digest: string; rules: NamedChanges; queues: NamedChanges; renamed?: Rename[] };
    }
  | { action: "tool.risk_changed"; data: { agent: string; tool: string; from: Level | null; to: Level } };
