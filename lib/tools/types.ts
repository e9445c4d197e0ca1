import type { JsonText, Level } from "@/db/types";

export interface RegisteredTool {
  name: string;
  version: string | null;
  description: string | null;
  input_schema: JsonText | null;
  /** The highest that the agent has ever registered for this name. */
  risk: Level | null;
}

/** A tool as the registry holds it. */
export interface StoredTool {
  name: string;
  version: string | null;
  description: string | null;
  inputSchema: JsonText | null;
  /** The same for schemas that differ only in the order of their keys. */
  schemaDigest: string | null;
  risk: Level | null;
}
