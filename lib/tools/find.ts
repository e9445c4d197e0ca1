import { and, eq, sql } from "drizzle-orm";
import type { Queryable } from "@/db/client";
import { toStoredText } from "@/db/columns";
import { registries, tools } from "@/db/schema";
import { prepared } from "@/db/statement";
import type { StoredTool } from "./types";

const selectTool = prepared((db) =>
  db
    .select({ tool: tools })
    .from(registries)
    .leftJoin(
      tools,
      and(eq(tools.agent, registries.agent), eq(tools.name, sql.placeholder("name")), tools.listed.getSQL()),
    )
    .where(eq(registries.agent, sql.placeholder("agent"))),
);

export async function findTool(
  db: Queryable,
  agent: string,
  name: string,
): Promise<{ hasRegistry: boolean; tool: Omit<StoredTool, "name"> | null }> {
  const [row] = await selectTool(db, { agent, name: toStoredText(name) });
  if (!row?.tool) return { hasRegistry: row !== undefined, tool: null };
  const { version, description, inputSchema, schemaDigest, risk } = row.tool;
  return { hasRegistry: true, tool: { version, description, inputSchema, schemaDigest, risk } };
}
