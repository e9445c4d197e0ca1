import { and, eq } from "drizzle-orm";
import { tools } from "@/db/schema";
import type { Actor } from "@/lib/base/actors";
import { authorize } from "@/lib/base/permissions";
import { runtime } from "@/lib/base/runtime";
import type { RegisteredTool, StoredTool } from "./types";

/** In the order of their names. */
export const presentTools = (stored: StoredTool[]): RegisteredTool[] =>
  stored
    .map(({ name, version, description, inputSchema, risk, readOnlyHint }) => ({
      name,
      version,
      description,
      input_schema: inputSchema,
      risk,
      read_only_hint: readOnlyHint,
    }))
    .sort((a, b) => (a.name < b.name ? -1 : 1));

/** The calling agent's own registry. */
export async function listTools(actor: Actor): Promise<{ tools: RegisteredTool[] }> {
  authorize(actor, "tool.register");
  const rows = await runtime()
    .db.select()
    .from(tools)
    .where(and(eq(tools.agent, actor.name), eq(tools.listed, true)));
  return { tools: presentTools(rows) };
}
