import type { Level } from "@/db/types";

/** One field of a registered tool that changed. A schema is given by its digest. */
export interface ToolChange {
  tool: string;
  field: string;
  was: string | null;
  now: string | null;
}

/** What agents report about themselves, apart from reviews. */
export type AgentEvent =
  | { action: "task.ended"; data: { task_id: string; status: "succeeded" | "failed" } }
  | {
      action: "tools.registered";
      data: {
        /** How many tools the registry now holds. */
        count: number;
        added: { name: string; version: string | null; risk: Level | null }[];
        removed: string[];
        changed: ToolChange[];
      };
    };
