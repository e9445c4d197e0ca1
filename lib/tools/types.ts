import type { JsonText, Level } from "@/db/types";

export interface RegisteredTool {
  name: string;
  version: string | null;
  description: string | null;
  input_schema: JsonText | null;
  /** The agent can raise it. Only an admin lowers it. */
  risk: Level | null;
  /** The tool's own claim that it changes nothing. */
  read_only_hint: boolean;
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
  readOnlyHint: boolean;
}

/** An agent's tools as an admin sees them, with secrets masked. */
export interface Registry {
  agent: string;
  /** Null for an agent that has registered nothing, and so may call any tool. */
  tools: (RegisteredTool & { declared_risk: Level | null; unreadable: string | null })[] | null;
}

/** The value that a schema gives to an argument that the call leaves out. */
export interface ShownDefault {
  pointer: string;
  /** With secrets masked. */
  value: JsonText;
  /** Above one where later items of the same list take this default too. */
  count: number;
}

/** What a call's schemas say of its arguments, as the person who decides sees it. */
export interface ShownInspection {
  defaults: ShownDefault[];
  /** Pointers into the arguments. */
  unlisted: string[];
  unchecked: string | null;
  read_only_hint: boolean;
}
